//! Watches the tools folders that the macro has been used on, so that Cargo notices an added tool.
//! The macro names each folder in a marker; `watch` in gx-codegen says why.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // Cargo builds this script again when gx-codegen changes, which outdates all that the macro has cached.
    println!("cargo::rustc-env=GX_BUILD={:?}", env::current_exe()?.metadata()?.modified()?);
    fs::create_dir_all(out_dir.join("cache"))?;
    let markers = out_dir.join("markers");
    fs::create_dir_all(&markers)?;
    println!("cargo::rerun-if-changed={}", markers.display());
    for marker in fs::read_dir(&markers)?.flatten().map(|entry| entry.path()) {
        if marker.extension().is_some_and(|extension| extension == "link") {
            continue;
        }
        match fs::read_to_string(&marker) {
            Ok(folder) if Path::new(&folder).is_dir() => println!("cargo::rerun-if-changed={folder}"),
            // Cargo would rebuild every time for a missing folder. The macro marks it again if it returns.
            _ => _ = fs::remove_file(marker),
        }
    }
    // Otherwise this script's own changes to the folder would make it run again.
    _ = fs::File::open(&markers).and_then(|folder| folder.set_modified(SystemTime::UNIX_EPOCH));
    Ok(())
}
