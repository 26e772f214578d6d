//! Takes files through the check and on to generated source.

use std::fs;

use gx_codegen::Folder;

/// Compiles a tools folder with these paths and contents. It must give either errors, or source that parses as Rust.
pub fn compile(files: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let (source, report) = Folder::new(folder.path()).source(None);
    for diagnostic in &report.diagnostics {
        assert!(!diagnostic.to_string().is_empty());
    }
    match source {
        Some(source) => drop(syn::parse_file(&source).unwrap_or_else(|error| panic!("{error}\n{source}"))),
        None => assert!(report.has_errors() || report.tools.is_empty(), "neither source nor an error"),
    }
}
