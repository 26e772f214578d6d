//! The work behind `find`, `match`, `gmatch`, `gsub` and `rep`. `prelude.lua` checks their arguments.
//!
//! Offsets count from 0. A mistake comes back as `false` and a message, since an error that Rust raises would reach
//! `pcall` as userdata where Lua's own functions give a string.

use std::ops::Range;

use mlua::{IntoLuaMulti, Lua, LuaString, MultiValue, Value};

use super::matcher::{Capture, MatchError, Matcher};
use super::pattern::Pattern;
use crate::lua::memory::LONGEST_STRING;

type Check<'a> = &'a dyn Fn() -> mlua::Result<()>;

pub(super) fn returned(lua: &Lua, outcome: Result<MultiValue, MatchError>) -> mlua::Result<MultiValue> {
    outcome.or_else(|failure| match failure {
        MatchError::Mistake(message) => (false, message).into_lua_multi(lua),
        MatchError::Lua(error) => Err(error),
    })
}

fn without_anchor(pattern: &[u8]) -> (bool, &[u8]) {
    pattern.strip_prefix(b"^").map_or((false, pattern), |rest| (true, rest))
}

/// The offset of `text` in `subject`, from `from` on.
pub(super) fn find_text(_: &Lua, (subject, text, from): (LuaString, LuaString, usize)) -> mlua::Result<Option<usize>> {
    let subject = subject.as_bytes();
    Ok(subject.get(from..).and_then(|rest| memchr::memmem::find(rest, &text.as_bytes())).map(|at| from + at))
}

pub(super) fn is_plain(_: &Lua, pattern: LuaString) -> mlua::Result<bool> {
    Ok(!pattern.as_bytes().iter().any(|byte| b"^$*+?.([%-".contains(byte)))
}

/// The first and last position of the next match, and `fewest` to `most` of its captures.
pub(super) fn search(
    lua: &Lua,
    check: Check,
    (subject, pattern, from, fewest, last_end, most): (
        LuaString,
        LuaString,
        usize,
        usize,
        Option<usize>,
        Option<usize>,
    ),
) -> Result<MultiValue, MatchError> {
    let (subject, source) = (subject.as_bytes(), pattern.as_bytes());
    let (is_anchored, source) = without_anchor(&source);
    let pattern = Pattern::read(source);
    let mut matcher = Matcher::new(&pattern, &subject, check);
    let Some(found) = matcher.search(from, is_anchored, last_end)? else { return Ok(Value::Nil.into_lua_multi(lua)?) };
    let mut values = (found.start + 1, found.end).into_lua_multi(lua)?;
    for index in 0..pattern.captures.len().max(fewest).min(most.unwrap_or(usize::MAX)) {
        values.push_back(match matcher.capture(index, &found)? {
            Capture::Text(text) => Value::String(lua.create_string(text)?),
            Capture::Position(position) => lua.pack(position)?,
        });
    }
    Ok(values)
}

/// `gsub` with a string to put in.
pub(super) fn replace(
    lua: &Lua,
    check: Check,
    (subject, pattern, template, most): (LuaString, LuaString, LuaString, i64),
) -> Result<MultiValue, MatchError> {
    let (bytes, source, template) = (subject.as_bytes(), pattern.as_bytes(), template.as_bytes());
    let (is_anchored, source) = without_anchor(&source);
    let pattern = Pattern::read(source);
    let mut matcher = Matcher::new(&pattern, &bytes, check);
    let (mut result, mut count, mut last_end) = (Vec::new(), 0, None);
    while count < if is_anchored { most.min(1) } else { most } {
        let from = last_end.unwrap_or(0);
        let Some(found) = matcher.search(from, is_anchored, last_end)? else { break };
        append(&mut result, &bytes[from..found.start])?;
        matcher.count_steps(1 + template.len())?;
        fill(&mut result, &template, &matcher, &bytes, &found)?;
        (count, last_end) = (count + 1, Some(found.end));
    }
    let Some(last_end) = last_end else { return Ok((&subject, 0).into_lua_multi(lua)?) };
    append(&mut result, &bytes[last_end..])?;
    Ok((lua.create_string(result)?, count).into_lua_multi(lua)?)
}

fn fill(
    result: &mut Vec<u8>,
    mut template: &[u8],
    matcher: &Matcher,
    subject: &[u8],
    found: &Range<usize>,
) -> Result<(), MatchError> {
    while let Some(at) = memchr::memchr(b'%', template) {
        append(result, &template[..at])?;
        match template.get(at + 1) {
            Some(b'%') => append(result, b"%")?,
            Some(b'0') => append(result, &subject[found.clone()])?,
            Some(digit @ b'1'..=b'9') => match matcher.capture(usize::from(digit - b'1'), found)? {
                Capture::Text(text) => append(result, text)?,
                Capture::Position(position) => append(result, position.to_string().as_bytes())?,
            },
            _ => return Err(MatchError::Mistake("invalid use of '%' in replacement string".into())),
        }
        template = &template[at + 2..];
    }
    append(result, template)
}

fn append(result: &mut Vec<u8>, bytes: &[u8]) -> Result<(), MatchError> {
    check_length(result.len() + bytes.len())?;
    result.extend_from_slice(bytes);
    Ok(())
}

fn check_length(length: usize) -> Result<(), MatchError> {
    if length > LONGEST_STRING { Err(MatchError::Mistake("not enough memory".into())) } else { Ok(()) }
}

/// `rep`, for a `count` of 1 or more.
pub(super) fn repeat(
    lua: &Lua,
    (text, count, separator): (LuaString, usize, LuaString),
) -> Result<MultiValue, MatchError> {
    let (text, separator) = (text.as_bytes(), separator.as_bytes());
    let length = (text.len() + separator.len()).saturating_mul(count).saturating_sub(separator.len());
    check_length(length)?;
    let mut result = [&*text, &*separator].concat();
    while result.len() < length {
        result.extend_from_within(..result.len().min(length - result.len()));
    }
    Ok(lua.create_string(&result[..length])?.into_lua_multi(lua)?)
}
