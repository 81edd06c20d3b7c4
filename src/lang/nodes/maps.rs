//! Maps. Like a list, a map is a value, so each node that changes one gives a new one.

use super::examples::BAG;
use crate::base::words::count;
use crate::base::{Budget, Map, Outcome, Value, fail};
use crate::lang::registry::{Entries, EntryKey, EntryKeys, Intrinsic, Item, Items, nodes};

nodes! {
    /// A map from each of a list of keys to the value at the same index of another. A later key wins.
    /// It costs by the length of the lists.
    data make_map(
        budget,
        /// The keys: numbers, texts, vectors, objects, locations, kinds or elements.
        keys: EntryKeys,
        /// A value for each key.
        values: Items,
    ) -> Entries {
        if keys.len() != values.len() {
            return fail!("{} cannot be paired with {}", count(keys.len(), "key"), count(values.len(), "value"));
        }
        budget.go_through(keys.weight() + Map::ENTRY_BYTES * keys.len() as u64)?;
        Map::of(keys.iter().zip(values.iter()).map(|(key, value)| (key.into_owned(), value.into_owned())))?
    }
    aliases "dictionary, dict, hash map, hash table, key value, associative array"
    example Example::expression("make_map(['key', 'gel'], [1, 2])", "{gel: 2, key: 1}");

    /// The value of one key of a map, as `map[key]`. A missing key is a run error.
    operator lookup(
        /// The map to read.
        map: Entries,
        /// The key whose value is wanted.
        key: EntryKey,
    ) -> Item { Intrinsic::Lookup }
    title "{map}[{key}]"
    aliases "dictionary, dictionary get, map find, get value"
    example Example::expression("lookup($bag, 'gel')", "2").declaring(BAG);

    /// The value of one key of a map, or another value if the map lacks that key.
    data value_or(
        /// The map to read.
        map: Entries,
        /// The key whose value is wanted.
        key: EntryKey,
        /// The result if the key is missing.
        fallback: Item,
    ) -> Item { map.get(&key)?.cloned().unwrap_or(fallback) }
    aliases "dictionary, get or default, try get value"
    example Example::expression("value_or($bag, 'axe', 0)", "0").declaring(BAG);

    /// Whether a map has a key.
    data has_key(
        /// The map to search.
        map: Entries,
        /// The key to look for.
        key: EntryKey,
    ) -> bool { map.get(&key)?.is_some() }
    aliases "dictionary, contains key"
    example Example::expression("has_key($bag, 'gel')", "true").declaring(BAG);

    /// A new map, in which a key has a value.
    update with_key(
        room,
        /// The map to start from.
        map: Entries,
        /// The key to add, or whose value to replace.
        key: EntryKey,
        /// Its value.
        value: Item,
    ) -> Entries {
        map.change(&key, Value::default, room, |old, room| room.allow_in_list(&value).map(|()| *old = value))?
    }
    aliases "dictionary, dictionary set, map add, put"
    example Example::expression("with_key($bag, 'axe', 1)", "{axe: 1, gel: 2, key: 1}").declaring(BAG);

    /// A new map, without a key. A missing key is no error.
    update remove_key(
        room,
        /// The map to start from.
        map: Entries,
        /// The key to leave out.
        key: EntryKey,
    ) -> Entries { map.remove(&key, room.budget)? }
    aliases "dictionary, erase, delete key"
    example Example::expression("remove_key($bag, 'gel')", "{key: 1}").declaring(BAG);

    /// The keys of a map, in ascending order: text as `sort` orders it, vectors by y and then x, and objects by age.
    /// It costs a little more than in proportion to the length of the map.
    data map_keys(
        budget,
        /// The map whose keys are wanted.
        map: Entries,
    ) -> EntryKeys { sorted(map, budget)?.map(|(key, _)| key.clone()).collect() }
    aliases "dictionary, dictionary keys"
    example Example::expression("map_keys($bag)", "[gel, key]").declaring(BAG);

    /// The values of a map, in the order of `map_keys`.
    /// It costs a little more than in proportion to the length of the map.
    data map_values(
        budget,
        /// The map whose values are wanted.
        map: Entries,
    ) -> Items { sorted(map, budget)?.map(|(_, value)| value.clone()).collect() }
    aliases "dictionary, dictionary values"
    example Example::expression("map_values($bag)", "[2, 1]").declaring(BAG);
}

fn sorted<'a>(
    map: &'a Map,
    budget: &mut Budget,
) -> Outcome<impl Iterator<Item = (&'a Value, &'a Value)> + use<'a>> {
    let rounds = u64::from(map.len().max(1).ilog2() + 1);
    budget.go_through(
        rounds * map.iter().map(|(key, _)| Map::ENTRY_BYTES + key.weight()).sum::<u64>(),
    )?;
    Ok(map.sorted(map.len()).into_iter())
}
