//! Tells which entries of three versions of a group are the same entry, and puts them in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Entry, Value};
use super::{Side, Versions, diff3};

type Entries<'e, 'a> = Versions<&'e [Entry<'a>]>;

pub enum Match<'e, 'a> {
    Both(Versions<&'e Entry<'a>>),
    /// Only this side has it. If the base has it too, the other side has removed it.
    One {
        side: Side,
        entry: &'e Entry<'a>,
        base: Option<&'e Entry<'a>>,
    },
    /// Runs of items that the two sides changed in ways that cannot be lined up.
    Clash([&'e [Entry<'a>]; 2]),
}

/// What an entry is known by, and how many entries after it are known by the same.
type Id = (String, usize);

pub fn by_key<'e, 'a>(entries: Entries<'e, 'a>) -> Vec<Match<'e, 'a>> {
    let ids = entries.map(|entries| ids(entries, |value| value.item.name().into()));
    let places = Places::new(&ids);
    let anchors = places.anchors();
    places.matches(entries, &anchors[anchors.newest_or_ours()], false)
}

/// For the items of a list. Gives nothing if the two sides put them in different orders.
pub fn by_identity<'e, 'a>(entries: Entries<'e, 'a>) -> Option<Vec<Match<'e, 'a>>> {
    let identity = |item: Value| item.get("name").unwrap_or(item).meaning();
    let mut ids = entries.map(|entries| ids(entries, identity));
    let places = Places::new(&ids);
    let edits = Side::BOTH.map(|side| places.edits(side, entries));
    for (ids, edits) in [&mut ids.ours, &mut ids.theirs].into_iter().zip(edits) {
        edits.into_iter().for_each(|(at, id)| ids[at] = id);
    }
    let places = Places::new(&ids);
    let anchors = places.anchors();
    Some(places.matches(entries, &anchors[anchors.newest()?], true))
}

/// For the items of an array in which places matter.
pub fn by_place<'e, 'a>(entries: Entries<'e, 'a>) -> Vec<Match<'e, 'a>> {
    let is_even = |run: Entries| run.iter().all(|items| items.len() == run.ours.len());
    let item_by_item = |run: Entries<'e, 'a>| {
        (0..run.ours.len()).map(move |at| Match::Both(run.map(|items| &items[at])))
    };
    // Rows of tiles and numbers repeat, so a diff could take a changed one for a moved one.
    if is_even(entries) && entries.ours.iter().all(|item| item.value.json().as_object().is_none()) {
        return item_by_item(entries).collect();
    }
    let meanings = entries.map(|items| Vec::from_iter(items.iter().map(|it| it.value.meaning())));
    let meanings = meanings.as_ref().map(Vec::as_slice);
    let mut matches = Vec::new();
    for chunk in diff3::chunks(meanings) {
        let (run, meanings) = (diff3::slices(entries, &chunk), diff3::slices(meanings, &chunk));
        match meanings.newest() {
            _ if is_even(run) => matches.extend(item_by_item(run)),
            _ if meanings.ours == meanings.theirs => {
                matches.extend(item_by_item(Versions { base: None, ..run }));
            }
            Some(side) => {
                let removed = run[side.other()].iter().zip(run.base.unwrap_or_default());
                let removed = removed.map(|(entry, base)| (side.other(), entry, Some(base)));
                let added = run[side].iter().map(|entry| (side, entry, None));
                let one = |(side, entry, base)| Match::One { side, entry, base };
                matches.extend(removed.chain(added).map(one));
            }
            None => matches.push(Match::Clash([run.ours, run.theirs])),
        }
    }
    matches
}

/// Counted from the end, since the last of a repeated key is the one that counts.
fn ids(entries: &[Entry], known_by: impl Fn(Value) -> String) -> Vec<Id> {
    let mut counts = FxHashMap::<String, usize>::default();
    let mut ids = Vec::from_iter(entries.iter().rev().map(|entry| {
        let name = known_by(entry.value);
        let later = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        (name, later)
    }));
    ids.reverse();
    ids
}

/// The ids of each version, and the index of each id.
struct Places<'i> {
    ids: Versions<&'i [Id]>,
    index: Versions<FxHashMap<&'i Id, usize>>,
}

impl<'i> Places<'i> {
    fn new(ids: &'i Versions<Vec<Id>>) -> Self {
        let ids = ids.as_ref().map(Vec::as_slice);
        Self { ids, index: ids.map(|ids| ids.iter().zip(0..).collect()) }
    }

    fn in_base(&self, id: &Id) -> Option<usize> {
        self.index.base.as_ref()?.get(id).copied()
    }

    /// The ids that every version has, in each version's order.
    fn anchors(&self) -> Versions<Vec<&'i Id>> {
        let is_anchor = |id: &&Id| self.index.iter().all(|index| index.contains_key(*id));
        self.ids.map(|ids| ids.iter().filter(is_anchor).collect())
    }

    /// Every other entry goes after the anchor that it follows on its own side.
    fn matches<'e, 'a>(
        &self,
        entries: Entries<'e, 'a>,
        anchors: &[&'i Id],
        does_order_matter: bool,
    ) -> Vec<Match<'e, 'a>> {
        let gap_after = FxHashMap::from_iter(anchors.iter().copied().zip(1..));
        let mut gaps: Vec<[&[Id]; 2]> = vec![[&[]; 2]; anchors.len() + 1];
        for side in Side::BOTH {
            let (ids, mut gap, mut start) = (self.ids[side], 0, 0);
            for (at, id) in ids.iter().enumerate() {
                if let Some(&next) = gap_after.get(id) {
                    gaps[gap][side as usize] = &ids[start..at];
                    (gap, start) = (next, at + 1);
                }
            }
            // What a side added at the end stays there, wherever its last anchor has moved.
            if gaps[anchors.len()][side as usize].is_empty() {
                gap = anchors.len();
            }
            gaps[gap][side as usize] = &ids[start..];
        }
        let mut order = Vec::new();
        for (gap, mut runs) in gaps.into_iter().enumerate() {
            if does_order_matter {
                // So that it makes no difference to the game who merges whose work.
                runs.sort();
            }
            // An entry that takes the place of a removed one goes before what was added after that.
            runs.sort_by_key(|run| run.first().is_some_and(|id| self.in_base(id).is_some()));
            order.extend(runs.into_iter().flatten().chain(anchors.get(gap).copied()));
        }
        let mut seen = FxHashSet::default();
        order.retain(|id| seen.insert(*id));
        order.into_iter().filter_map(|id| self.match_of(entries, id)).collect()
    }

    fn match_of<'e, 'a>(&self, entries: Entries<'e, 'a>, id: &Id) -> Option<Match<'e, 'a>> {
        let base = entries.base.zip(self.in_base(id)).map(|(entries, at)| &entries[at]);
        Some(match Side::BOTH.map(|side| Some(&entries[side][*self.index[side].get(id)?])) {
            [Some(ours), Some(theirs)] => Match::Both(Versions { base, ours, theirs }),
            [Some(entry), None] => Match::One { side: Side::Ours, entry, base },
            [None, entry] => Match::One { side: Side::Theirs, entry: entry?, base },
        })
    }

    /// The items that a side has edited, by their indexes there, with the ids that they had. Each
    /// looks like a removal and an addition after the same item.
    fn edits(&self, side: Side, entries: Entries) -> Vec<(usize, Id)> {
        let Some((base, base_ids)) = entries.base.zip(self.ids.base) else { return Vec::new() };
        let mut gaps = FxHashMap::<Option<&Id>, [Vec<usize>; 2]>::default();
        for (part, ids) in [base_ids, self.ids[side]].into_iter().enumerate() {
            let mut after = None;
            for (at, id) in ids.iter().enumerate() {
                let is_old = self.in_base(id).is_some();
                if is_old && self.index[side].contains_key(id) {
                    after = Some(id);
                } else if is_old || !self.index[side.other()].contains_key(id) {
                    gaps.entry(after).or_default()[part].push(at);
                }
            }
        }
        let pairs = gaps.into_values().flat_map(|places| pairs(places, [base, entries[side]]));
        pairs.map(|(old, new)| (new, base_ids[old].clone())).collect()
    }
}

/// Pairs removed items with added ones: those that are most alike, and then the rest in order if
/// there are as many of each.
fn pairs(mut places: [Vec<usize>; 2], entries: [&[Entry]; 2]) -> Vec<(usize, usize)> {
    /// Comparing each with each takes quadratic time.
    const MOST_COMPARED: usize = 64;

    let [old, new] = [0, 1].map(|part| {
        FxHashMap::from_iter(
            places[part].iter().map(|&at| (at, Parts::of(entries[part][at].value))),
        )
    });
    let likeness = |from: usize, to: usize| old[&from].likeness(&new[&to]);
    let mut pairs = Vec::new();
    if places.iter().any(|places| places.len() <= MOST_COMPARED) {
        for &from in places[0].iter().take(MOST_COMPARED) {
            let best = clear_best(&places[1], |to| likeness(from, to));
            let is_mutual =
                |&to: &usize| clear_best(&places[0], |it| likeness(it, to)) == Some(from);
            pairs.extend(best.filter(is_mutual).map(|to| (from, to)));
        }
    }
    places[0].retain(|at| !pairs.iter().any(|(from, _)| from == at));
    places[1].retain(|at| !pairs.iter().any(|(_, to)| to == at));
    if places[0].len() == places[1].len() {
        let rest = places[0].iter().copied().zip(places[1].iter().copied());
        pairs.extend(rest.filter(|&(from, to)| likeness(from, to).is_some()));
    }
    pairs
}

/// The one that has something in common, and more than any other.
fn clear_best(places: &[usize], likeness: impl Fn(usize) -> Option<usize>) -> Option<usize> {
    let scores = Vec::from_iter(places.iter().filter_map(|&at| Some((likeness(at)?, at))));
    let &(most, at) = scores.iter().max().filter(|(score, _)| *score > 0)?;
    (scores.iter().filter(|(score, _)| *score == most).count() == 1).then_some(at)
}

/// What an item says, apart from its name: its keys and values, and those of the objects in it.
struct Parts {
    is_named: bool,
    parts: FxHashSet<String>,
}

impl Parts {
    fn of(item: Value) -> Self {
        let mut parts = FxHashSet::default();
        let part = |value: Value| format!("{:?}:{}", value.item.name(), value.meaning());
        for entry in item.children().filter(|entry| entry.item.name() != "name") {
            match entry.json().as_object() {
                Some(_) => parts.extend(entry.children().map(part)),
                None => _ = parts.insert(part(entry)),
            }
        }
        Self { is_named: item.get("name").is_some(), parts }
    }

    /// `None` if they are two things: their names differ, and so does something else.
    fn likeness(&self, other: &Self) -> Option<usize> {
        let may_be_one = !(self.is_named && other.is_named) || self.parts == other.parts;
        may_be_one.then(|| self.parts.intersection(&other.parts).count())
    }
}
