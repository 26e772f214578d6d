//! Real servers, called through the types of their own descriptions. `scripts/openapi-servers` sets them up.

use std::process::Command;

use crate::compiler::downstream::Project;
use crate::support::{Ran, provided, write};

#[test]
#[ignore = "needs scripts/openapi-servers"]
fn alertmanager_and_fastapi_from_their_descriptions() {
    let dependencies = "gx-macros = { path = \"ROOT/gx-macros\" }\ngx-runtime = { path = \"ROOT/gx-runtime\" }\n\
        tokio = { version = \"1\", features = [\"macros\", \"rt\"] }";
    let project = Project::new("described-client", dependencies);
    for (name, description) in [("alerts", "GX_ALERTS_DESCRIPTION"), ("pets", "GX_PETS_DESCRIPTION")] {
        let mut gx = Command::new(provided("GX_CLI"));
        Ran::from(
            gx.args(["import", &provided(description), "--name", name]).current_dir(&project.app).output().unwrap(),
        )
        .ok();
    }
    write(project.app.join("src/main.rs"), include_str!("../../peers/openapi.rs.in"));
    assert_eq!(Ran::from(project.cargo(&["run", "-q"]).output().unwrap()).ok(), "both servers agree\n");
}
