//! Making values of structures, and taking them apart, with wires.

use crate::lang::registry::{Inferred, Intrinsic, Values, nodes, port_types};

const ITEM: &str = r#""structures": { "Item": { "name": "", "count": 1 } }"#;

struct Structure;

port_types! { Structure: NameOf::Structure, port Port::parameter; }

nodes! {
    /// A value of a structure, as `Item{name: 'gel'}`.
    operator make_structure(
        /// One of `structures` in game.json.
        structure: Structure,
        /// A value for any of its fields. The others have their start values.
        fields: Values,
    ) -> Inferred { Intrinsic::MakeStructure }
    title "Make {structure}"
    aliases "struct, make struct, record, class"
    example Example::flow(
        r#""say": { "type": "log", "value": { "from": "gel" } }
        "gel": { "type": "make_structure", "structure": "Item", "fields": { "name": "gel" } }"#,
        "Item{count: 1, name: gel}",
    ).declaring(ITEM);

    /// Takes a value of a structure apart. Each field is an output.
    operator split_structure(
        /// One of `structures` in game.json.
        structure: Structure,
        /// The value whose fields are wanted.
        value: Inferred [wired],
    ) { Intrinsic::SplitStructure }
    title "Split {structure}"
    aliases "break struct, struct, unpack, destructure"
    example Example::flow(
        r#""say": { "type": "log", "value": { "from": "parts.count" } }
        "parts": { "type": "split_structure", "structure": "Item", "value": { "expr": "Item{count: 4}" } }"#,
        "4",
    ).declaring(ITEM);
}
