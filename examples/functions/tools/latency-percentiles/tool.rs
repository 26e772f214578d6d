use gx_runtime::{Ctx, ToolError};
use serde::Serialize;

use super::{Input, Method};

#[derive(Serialize)]
pub struct Row {
    percentile: f64,
    milliseconds: f64,
}

pub async fn run(_ctx: &Ctx, input: Input) -> Result<Vec<Row>, ToolError> {
    let mut samples = input.samples;
    if samples.is_empty() {
        return Err(ToolError::new("`samples` is empty, so there is nothing to measure"));
    }
    samples.sort_by(f64::total_cmp);
    let at = if input.method == Method::Linear { linear } else { nearest_rank };
    Ok(input
        .percentiles
        .into_iter()
        .map(|percentile| Row { percentile, milliseconds: at(&samples, percentile) })
        .collect())
}

fn nearest_rank(sorted: &[f64], percentile: f64) -> f64 {
    // 99.9 is not exact as a float, and a rank just above a whole number must not round up.
    let rank = (percentile * sorted.len() as f64 / 100.0 - 1e-9).ceil() as usize;
    sorted[rank.clamp(1, sorted.len()) - 1]
}

fn linear(sorted: &[f64], percentile: f64) -> f64 {
    let position = percentile / 100.0 * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}
