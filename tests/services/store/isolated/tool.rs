include!("../acts.rs");
