//! The type of a JSON merge patch (RFC 7396), in which any field or entry can be left out or be `null`.

use super::build::Schemas;
use crate::model::types::{Kind, Presence, Type, TypeId};

impl<'a> Schemas<'_, 'a> {
    /// The type of a patch for a value of `ty`. Each named object in it gets a twin, as in `PetMergePatch`.
    pub fn merge_patch(&mut self, ty: Type<'a>) -> Type<'a> {
        let id = self.types.add(ty);
        // Named types wait here, so a chain of any length takes no stack.
        let mut pending = Vec::new();
        let patch = self.patch_of(id, &mut pending);
        while let Some((original, twin)) = pending.pop() {
            self.types[twin] = Type { name: self.types[twin].name, ..self.patch_of(original, &mut pending) };
        }
        patch
    }

    /// A list is replaced whole, so its items stay as they are.
    fn patch_of(&mut self, id: TypeId, pending: &mut Vec<(TypeId, TypeId)>) -> Type<'a> {
        let mut patch = Type { patches: Some(id), ..self.types[id].clone() };
        let mut clearable = |schemas: &mut Self, id: TypeId| {
            let patch = schemas.patch_of(id, pending);
            schemas.types.add(Type { nullable: !matches!(patch.kind, Kind::Any), ..patch })
        };
        match &mut patch.kind {
            Kind::Map(Some(values)) => *values = clearable(self, *values),
            Kind::Record { fields, rest } => {
                for field in fields {
                    field.ty = clearable(self, field.ty);
                    field.presence = Presence::Optional;
                }
                if let Some(values) = rest {
                    *values = clearable(self, *values);
                }
            }
            Kind::Union { members, .. } => {
                for member in members {
                    // The variant keeps the name that it has in the original.
                    member.label = member.label.or(self.types[self.types.resolve(member.ty)].name);
                    let patch = self.patch_of(member.ty, pending);
                    member.ty = self.types.add(patch);
                }
            }
            Kind::Named(target) if self.holds_fields(*target) => *target = self.twin(*target, pending),
            _ => {}
        }
        patch
    }

    fn holds_fields(&self, id: TypeId) -> bool {
        let has_fields = |id: TypeId| matches!(self.types[id].kind, Kind::Record { .. } | Kind::Map(Some(_)));
        self.types.alternatives(id).into_iter().any(has_fields)
    }

    fn twin(&mut self, original: TypeId, pending: &mut Vec<(TypeId, TypeId)>) -> TypeId {
        if let Some(twin) = self.patches.get(&original) {
            return *twin;
        }
        let name = format!("{} merge patch", self.types[original].name.unwrap_or_default());
        let twin = self.reserve(&name, self.types[original].span);
        self.patches.insert(original, twin);
        pending.push((original, twin));
        twin
    }
}
