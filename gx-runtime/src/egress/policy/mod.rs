//! Where a call may go.

pub(crate) mod guard;
pub(crate) mod marks;
pub(crate) mod origin;
pub(crate) mod reach;
pub(crate) mod site;
