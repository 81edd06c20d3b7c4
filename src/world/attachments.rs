//! Parents and their children. Whatever changes a parent passes that down at once, so a child's transform is
//! never out of date and is read as any other is.

use std::sync::Arc;

use super::{Anchoring, Objects, Placement, Property, Scope, Variable, World};
use crate::base::vectors::Vector;
use crate::base::{Budget, ObjectId, Outcome, PlacementId, Shared, Value, fail};

/// What bringing one child up to date counts as.
pub(super) const CHILD_WORK: u64 = 16;
/// A key of [`Objects::children`] is the parent's slot, and then so many bits of the child's serial.
const SERIAL_BITS: u32 = 40;

impl Objects {
    /// Oldest first.
    pub fn children_of(&self, parent: ObjectId) -> impl DoubleEndedIterator<Item = ObjectId> {
        let first = u64::from(parent.slot) << SERIAL_BITS;
        self.children.range(first..first + (1 << SERIAL_BITS)).map(|(_, child)| *child)
    }

    /// Each comes after its parent.
    pub fn descendants(&self, id: ObjectId) -> Vec<ObjectId> {
        let (mut all, mut done) = (Vec::from_iter(self.children_of(id)), 0);
        while let Some(&next) = all.get(done) {
            all.extend(self.children_of(next));
            done += 1;
        }
        all
    }

    /// Whether an object is `ancestor`, or is attached to that by way of any others.
    #[inline]
    pub fn is_within(
        &self,
        id: ObjectId,
        ancestor: ObjectId,
        budget: &mut Budget,
    ) -> Outcome<bool> {
        if id == ancestor
            || !self[ancestor].is_attached
            || self.children_of(ancestor).next().is_none()
        {
            return Ok(id == ancestor);
        }
        let mut steps = 0;
        let is_found = self.ancestors(id).inspect(|_| steps += 1).any(|it| it == ancestor);
        budget.spend(steps).map(|()| is_found)
    }

    /// Nearest first.
    pub(super) fn ancestors(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let parent = |id: &ObjectId| self[*id].transform.parent().filter(|_| self.exists(*id));
        std::iter::successors(parent(&id), parent)
    }

    fn link_key(&self, child: ObjectId) -> Option<u64> {
        let (object, mask) = (&self[child], (1 << SERIAL_BITS) - 1);
        Some(u64::from(object.transform.parent()?.slot) << SERIAL_BITS | object.serial & mask)
    }

    /// Lists an object among the children of the parent that its transform names.
    fn link(&mut self, child: ObjectId) {
        if let Some((key, parent)) = self.link_key(child).zip(self[child].transform.parent()) {
            self.children.insert(key, child);
            self.touch(child.slot).is_attached = true;
            self.touch(parent.slot).is_attached = true;
        }
    }

    pub(super) fn unlink(&mut self, child: ObjectId) {
        self.link_key(child).map(|key| self.children.remove(&key));
    }

    /// Brings one child up to date with its parent. Says whether that has changed it.
    fn inherit(&mut self, id: ObjectId) -> bool {
        let Some(parent) = self[id].transform.parent() else { return false };
        let (parent, scope) = (self[parent].transform.clone(), self[parent].scope);
        let child = self.touch(id.slot);
        let transform = Shared::make_mut(&mut child.transform);
        // A scene or a location is its own scope, whatever it is attached to.
        let is_rescoped = ![scope, Scope::Within(PlacementId(id.slot))].contains(&child.scope);
        if is_rescoped {
            let before = std::mem::replace(&mut child.scope, scope);
            transform.anchoring_mut().own_scope.get_or_insert(before);
        }
        transform.inherit(&parent) || is_rescoped
    }

    /// Brings an object's descendants up to date. Gives those that it has looked at.
    fn pass_down(&mut self, id: ObjectId) -> Vec<ObjectId> {
        let (mut all, mut done) = (Vec::from_iter(self.children_of(id)), 0);
        while let Some(&next) = all.get(done) {
            if self.inherit(next) {
                all.extend(self.children_of(next));
            }
            done += 1;
        }
        all
    }

    /// Gives a child that has moved by itself the offset of its new place.
    pub(super) fn update_offset(&mut self, id: ObjectId) {
        let parent = self.ancestors(id).next();
        if let Some(offset) = parent.map(|it| self[it].transform.offset_of(&self[id].transform)) {
            self.transform_mut(id).anchoring_mut().offset = offset;
        }
    }

    /// Puts an object at a point, with its descendants, by no way that anything could meet them on.
    pub fn teleport(&mut self, id: ObjectId, to: Vector, budget: &mut Budget) -> Outcome {
        let from = std::mem::replace(&mut self.transform_mut(id).position, to);
        if !self[id].is_attached || from == to {
            return Ok(());
        }
        self.update_offset(id);
        budget.spend(CHILD_WORK * self.pass_down(id).len() as u64)
    }

    /// Lists all children anew by their transforms, and brings them up to date.
    ///
    /// A reload may have removed a parent, whose children then go too. It may also have joined the parents
    /// that play has set and those of the files into a cycle, whose objects are then detached.
    pub fn relink(&mut self) {
        self.children.clear();
        let all = self.matching(|object| object.transform.anchoring.is_some());
        let mut orphans = Vec::new();
        for &id in &all {
            match self[id].transform.parent() {
                Some(parent) if !self.exists(parent) => orphans.push(id),
                Some(_) => self.link(id),
                None if self[id].transform.anchoring().inherited.root.is_none() => continue,
                None => {}
            }
            self.transform_mut(id).anchoring_mut().inherited = Anchoring::DEFAULT.inherited;
        }
        for orphan in orphans {
            self.descendants(orphan).into_iter().chain([orphan]).for_each(|id| self.destroy(id));
        }
        let is_due = |this: &Self, id: ObjectId| {
            let Anchoring { parent, inherited, .. } = this[id].transform.anchoring();
            parent.filter(|_| this.exists(id) && inherited.root.is_none())
        };
        for &id in &all {
            if let Some(root) = is_due(self, id).filter(|&it| self[it].transform.parent().is_none())
            {
                self.pass_down(root);
            }
        }
        for id in all {
            if is_due(self, id).is_some() {
                self.unlink(id);
                self.transform_mut(id).anchoring_mut().parent = None;
                self.pass_down(id);
            }
        }
    }
}

impl World {
    /// Refuses a parent that nothing can be attached to.
    pub fn check_parent(&self, parent: Option<ObjectId>) -> Outcome {
        match parent.filter(|&parent| !self.objects.exists(parent)) {
            Some(gone) => {
                fail!(
                    "{} cannot be a parent: it has been destroyed",
                    self.printer().object_name(gone)
                )
            }
            None => Ok(()),
        }
    }

    /// Attaches an object at its `offset`, or detaches it where it is.
    pub fn set_parent(&mut self, id: ObjectId, parent: Option<ObjectId>) -> Outcome {
        if !self.objects.exists(id) || self.objects[id].transform.parent() == parent {
            return Ok(());
        }
        self.check_parent(parent)?;
        if let Some(parent) = parent {
            if self.objects.is_within(parent, id, &mut self.budget)? {
                let [child, parent] = [id, parent].map(|it| self.printer().object_name(it));
                return fail!("with {parent} as its parent, {child} would be its own ancestor");
            }
            self.budget.allocate(Anchoring::BYTES)?;
        }
        self.objects.unlink(id);
        self.objects.transform_mut(id).anchoring_mut().parent = parent;
        self.objects.link(id);
        if parent.is_none() {
            let transform = self.objects.transform_mut(id);
            transform.disinherit();
            // What has been carried out of its scene or location stays where it is dropped.
            let own = transform.anchoring_mut().own_scope.take();
            if let Some(own) = own.filter(|&own| self.view().is_current(own)) {
                self.objects.touch(id.slot).scope = own;
            }
        }
        self.pass_on(id, true)
    }

    /// Sets a property of an object that may have a parent or children.
    pub(super) fn set_attached(
        &mut self,
        id: ObjectId,
        property: Property,
        value: Value,
    ) -> Outcome {
        use Property::{Active, Offset, Pausable, Rotation, Scale, Scrolls, Visible};
        // Tweens go on after a fault, and each might reach a great many children.
        self.budget.spend(0)?;
        let transform = self.objects.transform_mut(id);
        let before = transform.position;
        self.catalog.set_property(transform, property, value)?;
        if transform.position != before {
            self.objects.update_offset(id);
        } else if !matches!(
            property,
            Active | Offset | Pausable | Rotation | Scale | Scrolls | Visible
        ) {
            return Ok(());
        }
        self.pass_on(id, matches!(property, Offset | Scrolls))
    }

    /// The work is counted afterwards, so that no fault leaves a child behind.
    fn pass_on(&mut self, id: ObjectId, inherits: bool) -> Outcome {
        if inherits && self.objects.exists(id) {
            self.objects.inherit(id);
        }
        let reached = self.objects.pass_down(id);
        for &id in reached.iter().chain([&id]) {
            if self.view().due_presence(&self.objects[id]) != self.objects[id].presence {
                self.scenes.unsettled.insert(id.slot);
            }
        }
        self.budget.spend(CHILD_WORK * reached.len() as u64)
    }

    /// Makes the `contents` of a new object, and theirs, and adds them to `made`.
    pub fn make_contents(&mut self, parent: ObjectId, made: &mut Vec<ObjectId>) {
        let catalog = Arc::clone(&self.catalog);
        let contents = catalog.contents_of(self.objects[parent].kind);
        let children =
            Vec::from_iter(contents.iter().map(|it| self.make_child(parent, &it.placement, made)));
        for (content, &child) in contents.iter().zip(&children) {
            for &(field, sibling) in &content.links {
                // The variable has been checked to take an object.
                _ = self.write(Variable::Field(child, field), Value::Object(children[sibling]));
            }
        }
    }

    /// The same for one entry.
    pub(super) fn make_child(
        &mut self,
        parent: ObjectId,
        entry: &Placement,
        made: &mut Vec<ObjectId>,
    ) -> ObjectId {
        let (kind, scope) = (&self.catalog.kinds[entry.kind], self.objects[parent].scope);
        let child = self.objects.create(entry.kind, kind, scope);
        self.objects.set_up(child.slot, entry, kind);
        self.objects.transform_mut(child).anchoring_mut().parent = Some(parent);
        self.objects.link(child);
        self.objects.inherit(child);
        made.push(child);
        self.make_contents(child, made);
        child
    }
}
