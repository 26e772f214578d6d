//! JSONPath (RFC 9535), for the targets of an overlay.

use std::cmp::Ordering;

use gx_core::json::{Number, Value};
use gx_core::pattern::Pattern;

use crate::openapi::tree::{Data, JsonNode};

const MOST_LEVELS: usize = 32;
const MOST_MATCHES: usize = 1 << 22;

/// The position of each child on the way from the root to a node.
pub(super) type Route = Vec<usize>;

pub(super) struct Query {
    from_root: bool,
    /// Each step's selectors, and whether it searches at every depth.
    steps: Vec<(Vec<Selector>, bool)>,
}

enum Selector {
    Name(String),
    All,
    Index(i64),
    Slice(Option<i64>, Option<i64>),
    Filter(Predicate),
}

enum Predicate {
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
    Not(Box<Predicate>),
    Exists(Query),
    Compare(Operand, &'static str, Operand),
    Search(Operand, String),
}

enum Operand {
    Fixed(Value),
    Query(Query),
    Length(Query),
}

impl Query {
    /// The error is the offset at which `text` stops making sense.
    pub fn parse(text: &str) -> Result<Self, usize> {
        let mut parser = Parser { rest: text, depth: 0 };
        let query = parser.query().filter(|query| query.from_root && parser.rest.trim().is_empty());
        query.ok_or(text.len() - parser.rest.len())
    }

    /// The routes to what it matches, in document order.
    pub fn routes(&self, root: &JsonNode<'_>) -> Vec<Route> {
        let mut routes: Vec<Route> = self.select(root, root).into_iter().map(|(_, route)| route).collect();
        routes.sort_unstable();
        routes.dedup();
        routes
    }

    fn select<'n>(&self, current: &'n JsonNode<'n>, root: &'n JsonNode<'n>) -> Vec<(&'n JsonNode<'n>, Route)> {
        let mut found = vec![(if self.from_root { root } else { current }, Route::new())];
        for (selectors, descends) in &self.steps {
            let mut pending = std::mem::take(&mut found);
            let mut seen = std::collections::HashSet::new();
            while let Some((node, route)) = pending.pop().filter(|_| found.len() < MOST_MATCHES) {
                if !seen.insert(node.id()) {
                    continue;
                }
                for (index, child) in node.children().iter().enumerate() {
                    let step = || (child, [&route[..], &[index]].concat());
                    found.extend(selectors.iter().any(|own| own.takes(node, index, root)).then(step));
                    pending.extend((*descends && !child.children().is_empty()).then(step));
                }
            }
        }
        found
    }
}

impl Selector {
    fn takes<'n>(&self, parent: &'n JsonNode<'n>, index: usize, root: &'n JsonNode<'n>) -> bool {
        let (child, length) = (&parent.children()[index], parent.children().len() as i64);
        let from_start = |position: i64| if position < 0 { position + length } else { position };
        match self {
            Self::Name(name) => parent.is_map() && child.key == name,
            Self::All => true,
            Self::Index(position) => !parent.is_map() && from_start(*position) == index as i64,
            Self::Slice(start, end) => {
                !parent.is_map()
                    && (start.map_or(0, from_start)..end.map_or(length, from_start)).contains(&(index as i64))
            }
            Self::Filter(test) => test.holds(child, root),
        }
    }
}

impl Predicate {
    fn holds<'n>(&self, node: &'n JsonNode<'n>, root: &'n JsonNode<'n>) -> bool {
        match self {
            Self::Any(tests) => tests.iter().any(|test| test.holds(node, root)),
            Self::All(tests) => tests.iter().all(|test| test.holds(node, root)),
            Self::Not(test) => !test.holds(node, root),
            Self::Exists(query) => !query.select(node, root).is_empty(),
            Self::Search(text, pattern) => {
                matches!(text.value(node, root), Some(Value::String(text)) if Pattern::new(pattern).is_match(&text, &mut Default::default()))
            }
            Self::Compare(left, sign, right) => {
                let order = match (left.value(node, root), right.value(node, root)) {
                    (Some(Value::Number(left)), Some(Value::Number(right))) => Some(left.cmp(&right)),
                    (Some(Value::String(left)), Some(Value::String(right))) => Some(left[..].cmp(&right[..])),
                    (left, right) => (left == right).then_some(Ordering::Equal),
                };
                match order {
                    Some(Ordering::Equal) => matches!(*sign, "==" | "<=" | ">="),
                    Some(Ordering::Less) => matches!(*sign, "!=" | "<" | "<="),
                    Some(Ordering::Greater) => matches!(*sign, "!=" | ">" | ">="),
                    None => *sign == "!=",
                }
            }
        }
    }
}

impl Operand {
    fn value<'n>(&self, node: &'n JsonNode<'n>, root: &'n JsonNode<'n>) -> Option<Value> {
        let only = |query: &Query| if let [(one, _)] = query.select(node, root)[..] { Some(one) } else { None };
        match self {
            Self::Fixed(value) => Some(value.clone()),
            Self::Query(query) => only(query).map(JsonNode::json),
            Self::Length(query) => match only(query)?.data {
                Data::Text(text) => Some(text.chars().count().into()),
                Data::List(children) | Data::Map(children, _) => Some(children.len().into()),
                _ => None,
            },
        }
    }
}

struct Parser<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn word(&mut self, more: &str) -> Option<&'t str> {
        let text = self.rest.trim_start();
        let (word, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && !more.contains(c)).unwrap_or(text.len()));
        self.rest = rest;
        (!word.is_empty()).then_some(word)
    }

    fn separated<T>(&mut self, separator: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn query(&mut self) -> Option<Query> {
        let from_root = self.eat("$") || !self.expect("@").map(|()| true)?;
        let mut steps = Vec::new();
        loop {
            let descends = self.eat("..");
            let is_dotted = descends || self.eat(".");
            let selectors = match () {
                () if self.eat("[") => self.separated(",", Self::selector).filter(|_| self.eat("]"))?,
                () if !is_dotted => return Some(Query { from_root, steps }),
                () if self.eat("*") => vec![Selector::All],
                // Overlays in use write `.x-internal` and `.$ref`, which the standard would have in brackets.
                () => vec![Selector::Name(self.word("_-$/{}")?.into())],
            };
            steps.push((selectors, descends));
        }
    }

    fn selector(&mut self) -> Option<Selector> {
        if self.eat("*") {
            return Some(Selector::All);
        } else if self.eat("?") {
            return self.test().map(Selector::Filter);
        } else if let Some(name) = self.quoted() {
            return Some(Selector::Name(name));
        }
        let integer = |parser: &mut Self| parser.word("-").map(str::parse).transpose().ok();
        let start = integer(self)?;
        if self.eat(":") { Some(Selector::Slice(start, integer(self)?)) } else { start.map(Selector::Index) }
    }

    fn quoted(&mut self) -> Option<String> {
        let mut chars = self.rest.trim_start().chars();
        let (quote, mut json) = (chars.next().filter(|c| matches!(c, '\'' | '"'))?, String::from('"'));
        loop {
            match chars.next()? {
                c if c == quote => break,
                '\\' => match chars.next()? {
                    '\'' => json.push('\''),
                    escaped => json.extend(['\\', escaped]),
                },
                '"' => json.push_str("\\\""),
                c => json.push(c),
            }
        }
        serde_json::from_str(&(json + "\"")).ok().inspect(|_| self.rest = chars.as_str())
    }

    fn test(&mut self) -> Option<Predicate> {
        self.depth += 1;
        let all = |parser: &mut Self| parser.separated("&&", Self::simple_test).map(Predicate::All);
        let any = if self.depth < MOST_LEVELS { self.separated("||", all) } else { None };
        self.depth -= 1;
        any.map(Predicate::Any)
    }

    fn simple_test(&mut self) -> Option<Predicate> {
        let (negated, is_whole) = (self.eat("!"), self.eat("match("));
        let test = if is_whole || self.eat("search(") {
            let text = self.operand().filter(|_| self.eat(","))?;
            let pattern = self.quoted().filter(|_| self.eat(")"))?;
            let pattern = if is_whole { format!("^(?:{pattern})$") } else { pattern };
            Pattern::new(&pattern).fault().is_none().then_some(())?;
            Predicate::Search(text, pattern)
        } else if self.eat("(") {
            self.test().filter(|_| self.eat(")"))?
        } else {
            match (self.operand()?, ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|sign| self.eat(sign))) {
                (left, Some(sign)) => Predicate::Compare(left, sign, self.operand()?),
                (Operand::Query(query), None) => Predicate::Exists(query),
                _ => return None,
            }
        };
        Some(if negated { Predicate::Not(Box::new(test)) } else { test })
    }

    fn operand(&mut self) -> Option<Operand> {
        if self.rest.trim_start().starts_with(['@', '$']) {
            return self.query().map(Operand::Query);
        } else if self.eat("length(") {
            return self.query().filter(|_| self.eat(")")).map(Operand::Length);
        } else if let Some(text) = self.quoted() {
            return Some(Operand::Fixed(Value::string(&text)));
        }
        Some(Operand::Fixed(match self.word("-+.")? {
            "null" => Value::Null,
            word @ ("true" | "false") => Value::Bool(word == "true"),
            word => Value::Number(Number::parse(word)?),
        }))
    }
}
