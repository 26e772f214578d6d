use super::args::{self, Ask};
use super::output::{Failure, error, print, usage};
use super::setup::Setup;
use crate::agent::{Agent, Model};

pub(super) fn model(args: args::ModelArgs, setup: &Setup) -> Model {
    let model = Model::new(args.endpoint, args.model).http(setup.http.clone()).context(args.context);
    let model = args.fields.into_iter().fold(model, |model, (name, value)| model.field(name, value));
    std::env::var(args.key_variable).into_iter().fold(model, Model::key)
}

pub(super) async fn ask(setup: Setup, args: Ask) -> Result<(), Failure> {
    if setup.options.tools.is_empty() && !setup.options.read_only && !setup.options.discover {
        return Err(usage(
            "choose the tools that the model may use, with --tool NAME or --read-only, or all with --discover",
        ));
    }
    let agent = Agent::new(model(args.model, &setup), setup.registry_for_model().await?).max_turns(args.max_turns);
    let agent = args.system.into_iter().fold(agent, Agent::system).on_step(|step| eprintln!("{step}"));
    print(agent.run(&args.prompt).await.map_err(error)?)
}
