//! The registry: its tools, its subsets and its settings.

use std::fmt;
use std::sync::Arc;

use gx_core::Format;
use gx_core::text::{abridged, near};

use super::echo;
use super::entry::{Entry, Handler, Hook};
use super::error::RegistryError;
use super::name::safe_name;
use super::schema::read::type_of;
use super::spec::{PendingCall, Spec, ToolResult};
use crate::client::Client;
use crate::codec::read::Mode;
use crate::tool::Tool;

/// A set of tools that can be listed and called by name. Generated code makes one with `tools::registry(client)`.
///
/// It is cheap to clone. Changing a clone leaves the original as it was.
///
/// ```
/// use gx_runtime::{Registry, Spec, ToolResult, json};
///
/// # tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
/// let mut registry = Registry::new();
/// let spec = Spec::new("greet", "Says hello.", json!({"type": "object"}));
/// registry.register(spec, |_| async { ToolResult::ok("hello") })?;
///
/// assert_eq!(registry.execute("greet", json!({})).await.content, "hello");
/// # Ok::<(), Box<dyn std::error::Error>>(()) })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    /// Sorted by name.
    pub(super) entries: Arc<Vec<Entry>>,
    pub(super) hooks: Vec<Hook>,
    pub(super) caller: Option<Arc<str>>,
    pub(super) mode: Mode,
    pub(super) format: Option<Format>,
    pub(super) max_content: usize,
    /// `echo` answers to its name although it is not listed. A subset by name ends this.
    pub(super) echo_on_request: bool,
}

/// The generated `registry`. `tools` is sorted by name.
pub fn registry(client: Client, tools: &[&'static Tool]) -> Registry {
    let entry = |tool: &&'static Tool| Entry {
        spec: Spec::from(*tool),
        handler: Handler::Included(tool, client.clone()),
        hooks: Vec::new(),
    };
    Registry { entries: Arc::new(tools.iter().map(entry).collect()), ..Registry::new() }
}

impl Registry {
    /// A registry with no tools.
    pub fn new() -> Self {
        Self {
            entries: Arc::default(),
            hooks: Vec::new(),
            caller: None,
            mode: Mode::Repair,
            format: None,
            max_content: 100_000,
            echo_on_request: true,
        }
    }

    /// The tools, sorted by name.
    pub fn specs(&self) -> impl ExactSizeIterator<Item = &Spec> {
        self.entries.iter().map(|entry| &entry.spec)
    }

    /// The tool that is listed under `name`.
    ///
    /// # Errors
    /// If there is none. The message gives the nearest names.
    pub fn spec(&self, name: &str) -> Result<&Spec, RegistryError> {
        self.position(name).map(|position| &self.entries[position].spec).map_err(|_| self.unknown(name))
    }

    /// The tools that came from tool files, each with its client. Those behind [`discover`](Self::discover) count.
    pub fn included(&self) -> impl Iterator<Item = (&'static Tool, &Client)> {
        let behind = self.behind().into_iter().flat_map(|behind| behind.iter());
        self.entries.iter().chain(behind).filter_map(|entry| match &entry.handler {
            Handler::Included(tool, client) => Some((*tool, client)),
            _ => None,
        })
    }

    /// The keys and vault hosts that the tools need and their clients cannot get, sorted. Ask at start-up.
    pub async fn missing_keys(&self) -> Vec<&'static str> {
        let mut missing = std::collections::BTreeSet::new();
        for (tool, client) in self.included().collect::<Vec<_>>() {
            missing.extend(self.acting(client).missing_keys(&[tool]).await);
        }
        missing.into_iter().collect()
    }

    /// Adds a custom tool. `execute` gets the arguments as an object, and checks them itself.
    ///
    /// # Errors
    /// If the name is taken or unusable, or the schema is not a JSON object of `type: object`.
    pub fn register<F: Future<Output = ToolResult> + Send + 'static>(
        &mut self,
        spec: Spec,
        execute: impl Fn(serde_json::Value) -> F + Send + Sync + 'static,
    ) -> Result<(), RegistryError> {
        let invalid =
            |problem: &str| Err(RegistryError::InvalidSpec { name: spec.name.to_string(), problem: problem.into() });
        if spec.name.is_empty() || spec.name.chars().any(char::is_control) {
            return invalid("its name is empty or holds a control character");
        }
        if !gx_core::json::parse(&spec.schema).is_ok_and(|schema| type_of(&schema) == Some("object")) {
            return invalid(r#"its schema is not a JSON object with "type": "object""#);
        }
        let position = self.vacancy(&spec.name)?;
        let handler = Handler::Custom(Arc::new(move |arguments| Box::pin(execute(arguments))));
        Arc::make_mut(&mut self.entries).insert(position, Entry { spec, handler, hooks: Vec::new() });
        Ok(())
    }

    /// Adds the tools of `other`. They keep its hooks and its caller, and take this registry's other settings.
    ///
    /// # Errors
    /// If a name is in both. Nothing is added then.
    pub fn merge(&mut self, other: &Self) -> Result<(), RegistryError> {
        other.specs().try_for_each(|spec| self.vacancy(&spec.name).map(drop))?;
        let entries = Arc::make_mut(&mut self.entries);
        for entry in other.entries.iter() {
            let mut entry = other.caller.as_ref().map_or_else(|| entry.clone(), |caller| entry.for_caller(caller));
            entry.hooks.splice(..0, other.hooks.iter().cloned());
            entries.push(entry);
        }
        entries.sort_by(|left, right| left.spec.name.cmp(&right.spec.name));
        Ok(())
    }

    /// Only the named tools, for calls as well as listing. `echo` may be named. After [`discover`](Self::discover),
    /// the names are either listed ones, or those of the tools that stay behind the four.
    ///
    /// # Errors
    /// If a name is unknown. The message gives the nearest names.
    pub fn only(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, RegistryError> {
        let names = Vec::from_iter(names);
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        match (self.only_listed(&names), self.behind()) {
            (Err(_), Some(behind)) => {
                let kept = Self { entries: Arc::clone(behind), ..self.clone() }.only_listed(&names)?.entries;
                let front = self.entries.iter().filter(|entry| entry.behind().is_some());
                let entries = front.map(|entry| entry.map_behind(|_| kept.to_vec())).collect();
                Ok(Self { entries: Arc::new(entries), ..self.clone() })
            }
            (chosen, _) => chosen,
        }
    }

    fn only_listed(&self, names: &[&str]) -> Result<Self, RegistryError> {
        let chosen = names.iter().map(|name| self.find(name).map(|entry| (&entry.spec.name, entry)));
        let chosen: std::collections::BTreeMap<_, _> = chosen.collect::<Result<_, _>>()?;
        Ok(Self { entries: Arc::new(chosen.into_values().cloned().collect()), echo_on_request: false, ..self.clone() })
    }

    /// Only the tools that say they change nothing, for calls as well as listing.
    #[must_use]
    pub fn read_only(&self) -> Self {
        fn keep(entries: &[Entry]) -> Vec<Entry> {
            entries.iter().filter(|entry| entry.spec.read_only).map(|entry| entry.map_behind(keep)).collect()
        }
        let entries = keep(&self.entries);
        let echo_on_request = self.echo_on_request && self.position(echo::NAME).is_err();
        Self { entries: Arc::new(entries), echo_on_request, ..self.clone() }
    }

    /// This registry, acting for `caller`. See [`Client::for_caller`].
    #[must_use]
    pub fn for_caller(&self, caller: impl Into<Arc<str>>) -> Self {
        Self { caller: Some(caller.into()), ..self.clone() }
    }

    /// Asks `hook` before each call, outside the tool's timeout. An `Err` refuses the call, and the model reads it.
    #[must_use]
    pub fn before_call<F: Future<Output = Result<(), String>> + Send + 'static>(
        mut self,
        hook: impl Fn(PendingCall) -> F + Send + Sync + 'static,
    ) -> Self {
        self.hooks.push(Arc::new(move |call| Box::pin(hook(call))));
        self
    }

    /// Whether a value in quotes, such as `"5"` for an integer, is read as its type. On unless set.
    #[must_use]
    pub fn with_repairs(self, repairs: bool) -> Self {
        Self { mode: if repairs { Mode::Repair } else { Mode::Exact }, ..self }
    }

    /// Writes the results of included tools in `format`, whatever their files say.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The most characters of content: 100,000 unless set. Longer content is cut, at a row where it can be.
    #[must_use]
    pub fn with_max_content(self, characters: usize) -> Self {
        Self { max_content: characters, ..self }
    }

    pub(super) fn acting<'a>(&self, client: &'a Client) -> std::borrow::Cow<'a, Client> {
        use std::borrow::Cow;
        self.caller.as_ref().map_or(Cow::Borrowed(client), |caller| Cow::Owned(client.for_caller(Arc::clone(caller))))
    }

    /// The tools that discovery stands for, if it is on.
    pub(super) fn behind(&self) -> Option<&Arc<Vec<Entry>>> {
        self.entries.iter().find_map(Entry::behind)
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|entry| (*entry.spec.name).cmp(name))
    }

    fn vacancy(&self, name: &str) -> Result<usize, RegistryError> {
        self.position(name).err().ok_or_else(|| RegistryError::Duplicate { name: name.to_owned() })
    }

    /// Finds a tool by its name, or by the name that it has in a provider's definitions.
    pub(super) fn find(&self, name: &str) -> Result<&Entry, RegistryError> {
        if let Ok(position) = self.position(name) {
            return Ok(&self.entries[position]);
        }
        let mut exported = self.entries.iter().filter(|entry| safe_name(&entry.spec.name) == name);
        match (exported.next(), exported.next()) {
            (Some(first), Some(second)) => Err(RegistryError::collision(&first.spec, &second.spec)),
            (Some(only), None) => Ok(only),
            _ if name == echo::NAME && self.echo_on_request => Ok(&echo::ECHO),
            _ => Err(self.unknown(name)),
        }
    }

    fn unknown(&self, name: &str) -> RegistryError {
        const FEW: usize = 10;
        let names = || self.specs().map(|spec| &*spec.name);
        let mut nearest = near(name, names());
        if nearest.is_empty() {
            nearest = names().filter(|own| self.entries.len() <= FEW || own.contains(name)).collect();
        }
        RegistryError::Unknown {
            name: abridged(name, 128),
            nearest: nearest.into_iter().take(FEW).map(Into::into).collect(),
        }
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.specs().map(|spec| &spec.name)).finish()
    }
}
