//! Makes Lua's library honour a call's timeout.
//!
//! The hook that stops a call runs only between Lua's instructions, never inside a function written in C. So each
//! such function whose time is not bounded by the memory that it reads is replaced, or made to pass through Lua.

mod matcher;
mod pattern;
mod strings;

use mlua::{HookTriggers, Lua, VmState};

/// Few, since one instruction can copy a string of many megabytes.
const INSTRUCTIONS_BETWEEN_CHECKS: u32 = 100;

pub(super) fn call_ended() -> mlua::Error {
    mlua::Error::runtime("the call has ended")
}

/// From now on, code in `lua` is stopped soon after `has_ended` says so.
pub(super) fn make_stoppable(lua: &Lua, has_ended: impl Fn() -> bool + Clone + 'static) -> mlua::Result<()> {
    let ended = has_ended.clone();
    let check = move || if ended() { Err(call_ended()) } else { Ok(()) };
    let [hooked, searching, replacing] = std::array::from_fn(|_| check.clone());
    let triggers = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_CHECKS);
    lua.set_global_hook(triggers, move |_, _| hooked().map(|()| VmState::Continue))?;
    let search = move |lua: &Lua, given| strings::returned(lua, strings::search(lua, &searching, given));
    let replace = move |lua: &Lua, given| strings::returned(lua, strings::replace(lua, &replacing, given));
    let native = lua.create_table_from([
        ("check", lua.create_function(move |_, ()| check())?),
        ("has_ended", lua.create_function(move |_, ()| Ok(has_ended()))?),
        ("find_text", lua.create_function(strings::find_text)?),
        ("is_plain", lua.create_function(strings::is_plain)?),
        ("search", lua.create_function(search)?),
        ("replace", lua.create_function(replace)?),
        ("rep", lua.create_function(|lua, given| strings::returned(lua, strings::repeat(lua, given)))?),
    ])?;
    lua.load(include_str!("prelude.lua")).set_name("=gx").call(native)
}
