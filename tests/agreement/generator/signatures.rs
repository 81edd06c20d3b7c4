//! The data nodes that generated games use both as nodes and as functions.

use super::Type;

pub struct Signature {
    pub name: &'static str,
    /// `T` and `list<T>` stand for a list's item and the list.
    pub ports: &'static [(&'static str, Type)],
    pub result: Type,
}

const fn of(name: &'static str, ports: &'static [(&'static str, Type)], result: Type) -> Signature {
    Signature { name, ports, result }
}

const NUMBER: Type = "number";
const LIST: (&str, Type) = ("list", "list<T>");

pub const SIGNATURES: &[Signature] = &[
    of("floor", &[("value", NUMBER)], NUMBER),
    of("ceil", &[("value", NUMBER)], NUMBER),
    of("round", &[("value", NUMBER)], NUMBER),
    of("abs", &[("value", NUMBER)], NUMBER),
    of("sign", &[("value", NUMBER)], NUMBER),
    of("min", &[("a", NUMBER), ("b", NUMBER)], NUMBER),
    of("max", &[("a", NUMBER), ("b", NUMBER)], NUMBER),
    of("max", &[("a", NUMBER), ("b", NUMBER), ("c", NUMBER)], NUMBER),
    of("difference", &[("a", NUMBER), ("b", NUMBER)], NUMBER),
    of("clamp", &[("value", NUMBER), ("min", NUMBER), ("max", NUMBER)], NUMBER),
    of("sum", &[("list", "list<number>")], NUMBER),
    of("step", &[], NUMBER),
    of("length", &[LIST], NUMBER),
    of("find", &[LIST, ("item", "T")], NUMBER),
    of("text_length", &[("text", "text")], NUMBER),
    of("dot", &[("a", "vector"), ("b", "vector")], NUMBER),
    of("vec", &[("x", NUMBER), ("y", NUMBER)], "vector"),
    of("floor", &[("value", "vector")], "vector"),
    of("abs", &[("value", "vector")], "vector"),
    of("not", &[("value", "boolean")], "boolean"),
    of("and", &[("a", "boolean"), ("b", "boolean")], "boolean"),
    of("or", &[("a", "boolean"), ("b", "boolean")], "boolean"),
    of("exists", &[("object", "object")], "boolean"),
    of("contains", &[LIST, ("item", "T")], "boolean"),
    of("text", &[("a", "any"), ("b", "any")], "text"),
    of("uppercase", &[("text", "text")], "text"),
    of("join", &[LIST, ("separator", "text")], "text"),
    of("state", &[], "text"),
    of("kind_of", &[("target", "object")], "kind"),
    of("objects_of", &[], "list<object>"),
    of("sort", &[("list", "list<number>")], "list<number>"),
    of("append", &[LIST, ("item", "T")], "list<T>"),
    of("prepend", &[LIST, ("item", "T")], "list<T>"),
    of("concat", &[LIST, ("other", "list<T>")], "list<T>"),
    of("reverse", &[LIST], "list<T>"),
];
