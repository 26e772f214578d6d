use std::path::Path;

/// Reads UTF-8, or UTF-16 with a byte order mark. The error names the file.
pub(crate) fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(format!("{} is not UTF-8; save it as UTF-8", path.display())),
    }
}
