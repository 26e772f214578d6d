//! The command `run`.

use super::args::Run;
use super::output::{Failure, error};
use super::setup::Setup;

pub(super) async fn run(setup: Setup, args: Run) -> Result<(), Failure> {
    let registry = setup.without_scripts().await?;
    let builder = setup.scripts(&registry);
    #[cfg(feature = "agent")]
    let builder = builder.model(super::ask::model(args.model, &setup));
    let scripts = builder.start().map_err(error)?;
    scripts.set_registry(setup.narrow(setup.with_scripts(registry, &scripts).await?)?);
    scripts.run(&args.script).await.map_err(error)
}
