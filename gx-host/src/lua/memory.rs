//! Divides a script's memory among its tools, so that one that fills it leaves the others room to run.
//!
//! Lua has one limit for a state, and cannot say whose data is whose. So the limit is set anew whenever another
//! tool's code runs, and what the state has grown by is charged to the tool that ran before.

use std::collections::HashMap;

use mlua::Lua;

/// What a script's tools can hold between them before any is charged.
const SHARED: usize = 128 << 20;
/// What each can hold beyond that.
const OWN: usize = 128 << 20;

/// A string is built outside the state and then copied in, so both must fit.
pub(super) const LONGEST_STRING: usize = (SHARED + OWN) / 2;
/// What one value may take once it is JSON, outside the state.
pub(super) const LARGEST_JSON: usize = 64 << 20;

/// Whose code runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Script,
    Tool(usize),
}

#[derive(Default)]
pub(super) struct Memory {
    charges: HashMap<Owner, usize>,
    /// Whose code has run since the last charge.
    running: Option<Owner>,
}

impl Memory {
    /// Sets the limit for code of `owner`.
    pub fn switch_to(&mut self, lua: &Lua, owner: Owner) -> mlua::Result<()> {
        if self.running != Some(owner) {
            self.charge(lua)?;
            self.running = Some(owner);
            lua.set_memory_limit(SHARED + OWN + self.charged_to_others(owner))?;
        }
        Ok(())
    }

    /// Charges the code that ran last for what it has left behind.
    pub fn charge(&mut self, lua: &Lua) -> mlua::Result<()> {
        let Some(owner) = self.running.take() else { return Ok(()) };
        if lua.used_memory() > SHARED {
            lua.gc_collect()?;
        }
        // It may also have freed what others were charged for.
        let mut excess = lua.used_memory().saturating_sub(SHARED);
        self.charges.remove(&owner);
        for charge in self.charges.values_mut() {
            *charge = excess.min(*charge);
            excess -= *charge;
        }
        self.charges.insert(owner, excess);
        self.charges.retain(|_, charge| *charge > 0);
        Ok(())
    }

    fn charged_to_others(&self, owner: Owner) -> usize {
        self.charges.iter().filter(|(other, _)| **other != owner).map(|(_, charge)| charge).sum()
    }
}
