//! A tool's name as model providers take it.

use std::borrow::Cow;

/// A name that matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`, and depends on nothing but `name`.
pub(super) fn safe_name(name: &str) -> Cow<'_, str> {
    const LONGEST: usize = 64;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.len() <= LONGEST && name.chars().all(is_safe) {
        return name.into();
    }
    let mut safe = format!("{}{}", if starts_well { "" } else { "_" }, name.replace('.', "__"));
    let loses_characters = safe.len() > LONGEST || !safe.chars().all(is_safe);
    if loses_characters {
        let suffix = format!("_{:08x}", gx_core::text::stable_hash(name));
        safe = safe.replace(|c| !is_safe(c), "_").chars().take(LONGEST - suffix.len()).chain(suffix.chars()).collect();
    }
    safe.into()
}
