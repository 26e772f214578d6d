//! Reads a value into the member of a union that [`choose`] finds for it.

use gx_core::union::{Fit, Likeness, Trials, Verdict, Writer, choose, tag_complaint};

use super::likeness::{add_field_names, likeness};
use super::{Allowance, AllowedAs, Mode, Reader};
use crate::codec::source::Source;
use crate::codec::typed::{Place, Typed, Union, filled};
use crate::codec::violation::Path;

/// One value on trial in the members of one union.
struct Attempts<'a, 'r> {
    reader: &'a mut Reader<'r>,
    union: &'a mut dyn Union,
    source: Source<'a>,
    path: &'a Path<'a>,
    /// The reader's bytes in boxes, before any member was tried.
    boxed: usize,
    /// The member that the union holds, if the value has been read into all of it.
    held: Option<usize>,
}

impl Trials for Attempts<'_, '_> {
    fn count(&self) -> usize {
        self.union.members().listed.len()
    }

    fn tags(&self, position: usize) -> &[&str] {
        self.union.members().listed[position].tags
    }

    fn fit(&mut self, position: usize, may_repair: bool) -> Fit {
        let reader = &mut *self.reader;
        let (mode, shortcuts) = (reader.mode, reader.shortcuts);
        if mode == Mode::Repair && !may_repair {
            reader.mode = Mode::Exact;
        }
        reader.boxed = self.boxed;
        let fit = reader.try_member(self.union, position, self.source, self.path);
        reader.mode = mode;
        self.held = (!fit.has_failed && reader.shortcuts == shortcuts).then_some(position);
        fit
    }

    fn likeness(&mut self, position: usize) -> Likeness {
        self.held = None;
        self.union.select(position).map(|member| likeness(member, self.source)).unwrap_or_default()
    }
}

impl Reader<'_> {
    /// Reads a whole result. If its status has chosen a `variant` of `target`, it is that, or else is kept as unlisted.
    pub fn read_result(&mut self, target: &mut dyn Typed, source: Source<'_>, variant: Option<&str>) {
        let path = &Path::Result;
        if let Some(variant) = variant.filter(|_| !source.is_null())
            && let Place::Union(union) = filled(target)
            && union.members().tag.is_none()
            && let Some(position) = union.position(variant)
        {
            let has_failed = self.try_member(union, position, source, path).has_failed;
            let unlisted = union.members().listed.len();
            return self.read_member(union, if has_failed { unlisted } else { position }, source, path);
        }
        self.read(target, source, &[], path);
    }

    #[inline(never)]
    pub(super) fn union(&mut self, union: &mut dyn Union, source: Source<'_>, path: &Path<'_>) {
        self.needs_check = true;
        let key = (source.address(), std::ptr::from_ref(union.members()), self.mode == Mode::Repair);
        let known = self.choices.as_ref().and_then(|choices| choices.get(&key)).copied();
        if let (Some((_, fit)), Some(trial)) = (known, &mut self.trial) {
            self.shortcuts += 1;
            return trial.add(fit);
        }
        let outer_allowances = self.allowances.len();
        if union.members().overlap && !self.is_open() && source.is_object() {
            self.allow_fields_of_all_members(union, source);
        }
        match known {
            Some((position, fit)) if !fit.has_failed => self.read_member(union, position, source, path),
            _ if self.trial.is_some() => {
                let (position, fit) = self.try_union(union, source, path);
                self.choices.get_or_insert_default().insert(key, (position, fit));
                if let Some(trial) = &mut self.trial {
                    trial.add(fit);
                }
            }
            // A value that fits no member is looked at again, to name the faults of the nearest.
            _ => self.read_union(union, source, path),
        }
        self.allowances.truncate(outer_allowances);
    }

    fn allow_fields_of_all_members(&mut self, union: &mut dyn Union, source: Source<'_>) {
        let reason = AllowedAs::FieldOfAnotherMember;
        for position in 0..union.members().listed.len() {
            let Some(member) = union.select(position) else { continue };
            add_field_names(member, &mut |key| {
                if source.field(key).is_some() {
                    self.allowances.push(Allowance { object: source.address(), key, reason });
                }
            });
        }
    }

    /// Ranks the members, and gives the verdict with what is left of the attempts.
    fn rank<'a, 'r>(
        reader: &'a mut Reader<'r>,
        union: &'a mut dyn Union,
        source: Source<'a>,
        path: &'a Path<'a>,
    ) -> (Verdict, Attempts<'a, 'r>) {
        let writer = match reader.mode {
            Mode::Open | Mode::Checked => Writer::Server,
            Mode::Exact => Writer::Caller,
            Mode::Repair => Writer::LooseCaller,
        };
        let tag = tag_of(union, source).map(|value| value.as_tag().unwrap_or_else(|| value.kind().into()));
        let mut attempts = Attempts { boxed: reader.boxed, reader, union, source, path, held: None };
        (choose(&mut attempts, tag.as_deref(), writer), attempts)
    }

    /// Within a trial of what holds the union: the position of its variant, and how that fits.
    fn try_union(&mut self, union: &mut dyn Union, source: Source<'_>, path: &Path<'_>) -> (usize, Fit) {
        let unlisted = union.members().listed.len();
        let (verdict, Attempts { held, boxed, .. }) = Self::rank(self, union, source, path);
        match verdict {
            Verdict::Fits(position, fit) => {
                self.shortcuts += usize::from(held != Some(position));
                (position, fit)
            }
            Verdict::Named(position) => (position, self.try_member(union, position, source, path)),
            Verdict::Unlisted => {
                self.boxed = boxed;
                (unlisted, self.try_member(union, unlisted, source, path))
            }
            Verdict::Nearest(_) | Verdict::UnknownTag | Verdict::MissingTag => (unlisted, Fit::FAILED),
        }
    }

    fn read_union(&mut self, union: &mut dyn Union, source: Source<'_>, path: &Path<'_>) {
        let members = union.members();
        let given = tag_of(union, source);
        // A trial names no unlisted field.
        let must_read_again = self.remarks.unlisted.is_some();
        let (verdict, attempts) = Self::rank(self, union, source, path);
        let boxed = attempts.boxed;
        let position = match verdict {
            Verdict::Fits(position, _) if attempts.held == Some(position) && !must_read_again => return,
            Verdict::Fits(position, _) | Verdict::Named(position) | Verdict::Nearest(position) => position,
            Verdict::Unlisted => members.listed.len(),
            Verdict::UnknownTag | Verdict::MissingTag => {
                let complaint = tag_complaint(&attempts, given.map(Source::describe).as_deref());
                self.violations.unread(&Path::Field(path, members.tag.unwrap_or_default()), &|| complaint.clone());
                // The union holds a blank, or a member that was only tried, of which nothing more is to be said.
                return self.violations.pass_over(path);
            }
        };
        self.boxed = boxed;
        self.read_member(union, position, source, path);
    }

    fn try_member(&mut self, union: &mut dyn Union, position: usize, source: Source<'_>, path: &Path<'_>) -> Fit {
        let outer = self.trial.replace(Fit::default());
        self.read_member(union, position, source, path);
        let fit = std::mem::replace(&mut self.trial, outer).unwrap_or_default();
        // Keeping a value as unlisted says nothing for the member that holds it.
        if position == union.members().listed.len() { Fit { kept: 0, flaws: 1, ..fit } } else { fit }
    }

    fn read_member(&mut self, union: &mut dyn Union, position: usize, source: Source<'_>, path: &Path<'_>) {
        let members = union.members();
        let outer_allowances = self.allowances.len();
        if let (Some(key), Some(member)) = (members.tag, members.listed.get(position))
            && !member.tags.is_empty()
        {
            let reason = if member.implies_tag { AllowedAs::ImpliedTag } else { AllowedAs::Tag };
            self.allowances.push(Allowance { object: source.address(), key, reason });
        }
        // `null` is no member, though it could pass for an empty list.
        let mut member = union.select(position);
        member.take_if(|member| source.is_null() && member.place().is_collection());
        match member {
            Some(member) => self.read(member, source, members.rules(position), path),
            None => self.refuse(source, path, &|given| format!("fits none of its types, got {given}")),
        }
        self.allowances.truncate(outer_allowances);
    }
}

/// The value of the union's tag in `source`.
fn tag_of<'a>(union: &dyn Union, source: Source<'a>) -> Option<Source<'a>> {
    source.field(union.members().tag?).filter(|value| !value.is_null())
}
