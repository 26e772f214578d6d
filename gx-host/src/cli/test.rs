use gx_runtime::{Registry, TestOutcome};

use super::args::Test;
use super::output::{Failure, print, usage};

pub(super) async fn test(registry: &Registry, args: &Test) -> Result<(), Failure> {
    let chosen = if args.names.is_empty() { registry.clone() } else { registry.only(&args.names).map_err(usage)? };
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (tool, client) in chosen.included() {
        for test in tool.tests {
            let title = format!("{}: {}", tool.name, test.name);
            if test.live && !args.live {
                skipped += 1;
                print(format!("skipped  {title} (needs --live)"))?;
            } else if let TestOutcome::Failed { expected, actual } = test.run(tool, client).await {
                failed += 1;
                print(format!(
                    "FAILED   {title}\n  expected: {expected}\n  actual:   {}",
                    actual.replace('\n', "\n    ")
                ))?;
            } else {
                passed += 1;
                print(format!("ok       {title}"))?;
            }
        }
    }
    print(format!("{passed} passed, {failed} failed, {skipped} skipped"))?;
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}
