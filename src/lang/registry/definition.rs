//! The `nodes!` macro, in which a node's help, ports, behaviour and example are written together.

/// Defines `pub fn nodes() -> Vec<Node>`. Doc comments become help, and Rust types become the types of ports.
///
/// ```text
/// /// Divides whole numbers.
/// action divide(
///     world,                                 // Or `budget`, or `world_and_self`, or none.
///     /// The number to divide.
///     value: f64,
///     /// The number to divide it by.
///     by: f64 = 2.0,                         // A default. An `Option` is an input with none.
/// ) outputs {
///     /// How often `by` goes into `value`.
///     times: f64,
///     /// What is left over.
///     rest: f64,
/// } exits {
///     /// The node that runs if nothing is left over.
///     exact,
///     /// The node that runs otherwise.
///     inexact,
/// } {
///     let exit = if value % by == 0.0 { Exit::exact } else { Exit::inexact };
///     (exit, (value / by).trunc(), value % by)
/// }
/// title "Divide {value} by {by}", "Divide by {by}"   // Optional: see `Node::titles`.
/// aliases "quotient, div mod"                        // Optional: see `Node::aliases`.
/// example Example::flow(…);
/// ```
///
/// | First word | The body gives |
/// |---|---|
/// | `data`, `action` | The value of `-> Type`, or else the exit and the outputs. It may use `?` and `return fail!(…)` |
/// | `request` | An `Option<Request>`, for an action that only the interpreter can finish |
/// | `update` | Nothing. It changes its first input into the result, within a `room`, or fails and leaves it as it was |
/// | `edit` | The same, for an action that changes the variable which its first port names |
/// | `trigger` | The `Signal` to listen for |
/// | `operator`, `control`, `entry` | The `Intrinsic` of a data node, an action or a trigger that the compiler lowers |
///
/// An input such as `&str` or `Items` is borrowed from where the value is kept. A body that may change the `world`, or
/// that changes its first input, must take the owned forms, such as `Text` and `OwnedItems`.
///
/// Methods of `Port` go in brackets after a type, as in `[required]`, and methods of `Node` after the body.
macro_rules! nodes {
    ($(
        $(#[doc = $help:literal])+
        $sort:ident $name:ident(
            $($world:ident $(,)?)?
            $(
                $(#[doc = $input_help:literal])+
                $input:ident: $input_type:ty $([$($rule:ident $(($($value:expr),*))?),+])? $(= $default:expr)?,
            )*
        )
        $(outputs { $($(#[doc = $output_help:literal])+ $output:ident: $output_type:ty,)+ })?
        $(exits { $($(#[doc = $exit_help:literal])+ $exit:ident,)+ })?
        $(-> $result:ty)?
        $body:block
        $(.$option:ident($($argument:expr),* $(,)?))*
        $(title $($title:literal),+)?
        $(aliases $aliases:literal)?
        example $example:expr;
    )*) => {
        #[allow(unused_imports, unused_variables, unused_mut, unused_parens, reason = "not every node needs all")]
        pub fn nodes() -> Vec<$crate::lang::registry::Node> {
            use $crate::base::{Outcome, Value};
            use $crate::lang::registry::{
                Argument, Behaviour, Call, Example, FromValue, Node, Returned, Role, Subject, Typed, behaviour, help,
                port_name,
            };
            // Small functions that are much alike compress far better, in the web player, than one long one.
            const MAKERS: &[fn() -> Node] = &[$(|| {
                let about = help(concat!($($help),+));
                let (role, behaviour) = behaviour!(
                    $sort [$($world)?] [$($input: $input_type),*]
                    [$($($output: $output_type),+)?] [$($($exit),+)?] [$($result)?] $body
                );
                let mut node = Node::new(stringify!($name), role, about, behaviour)
                    $(.input(
                        <$input_type>::port(port_name(stringify!($input)), help(concat!($($input_help),+)))
                            $($(.$rule($($($value),*)?))+)? $(.or($default))?
                    ))*
                    $($(.output(stringify!($output), <$output_type>::ty(), help(concat!($($output_help),+))))+)?
                    $($(.exit(stringify!($exit), help(concat!($($exit_help),+))))+)?
                    $(.output("value", <$result>::ty(), about))?
                    .with_usual_ports()
                    $(.$option($($argument),*))*
                    .example(|| $example);
                // Only the command's tools show these, and other programs are smaller without them.
                if cfg!(feature = "cli") {
                    $(node.titles = &[$($title),+];)?
                    $(node.aliases = $aliases;)?
                }
                node
            }),*];
            MAKERS.iter().map(|make| make()).collect()
        }
    };
}

/// The role and the behaviour that a body in `nodes!` stands for.
macro_rules! behaviour {
    (data $($rest:tt)*) => { (Role::Data, behaviour!(@native $($rest)*)) };
    (action $($rest:tt)*) => { (Role::Action, behaviour!(@native $($rest)*)) };
    (operator $_w:tt $_i:tt $_o:tt $_e:tt $_r:tt $body:block) => { (Role::Data, Behaviour::Intrinsic($body)) };
    (control $_w:tt $_i:tt $_o:tt $_e:tt $_r:tt $body:block) => { (Role::Action, Behaviour::Intrinsic($body)) };
    (entry $_w:tt $_i:tt $_o:tt $_e:tt $_r:tt $body:block) => { (Role::Trigger, Behaviour::Intrinsic($body)) };
    (trigger [] [$($input:ident: $ty:ty),*] $_o:tt [] [] $body:block) => {
        (Role::Trigger, Behaviour::Listens(|given| {
            $(let $input = <$ty as FromValue>::read(given.get(stringify!($input)))?;)*
            Ok($body)
        }))
    };
    (edit $room:tt [$variable:ident: $held:ty $(, $input:ident: $ty:ty)*] [] [] [] $body:block) => {
        (Role::Action, Behaviour::Edit(<$held>::HOLDS, behaviour!(@update $room [$variable: $held $(, $input: $ty)*] $body)))
    };
    (update $room:tt $inputs:tt [] [] $_r:tt $body:block) => {
        (Role::Data, Behaviour::Update(behaviour!(@update $room $inputs $body)))
    };
    (request $world:tt $inputs:tt [] [] [] $body:block) => {
        (Role::Action, Behaviour::Native(behaviour!(@call call $world $inputs {
            call.frame.stack.request = $body;
            Ok(())
        })))
    };
    (@native $world:tt $inputs:tt [] [] [] $body:block) => {
        Behaviour::Native(behaviour!(@call call $world $inputs { $body; Ok(()) }))
    };
    (@native $world:tt $inputs:tt [] [] [$result:ty] $body:block) => {
        Behaviour::Native(behaviour!(@call call $world $inputs {
            let result = $body;
            let result = <$result as Returned>::into_value(result, call.frame.world)?;
            call.give(result)
        }))
    };
    (@native $world:tt $inputs:tt [$($output:ident: $ty:ty),+] [] [] $body:block) => {
        Behaviour::Native(behaviour!(@call call $world $inputs {
            let ($($output),+) = $body;
            let results = vec![$(<$ty as Returned>::into_value($output, call.frame.world)?),+];
            call.give_all(results, None)
        }))
    };
    (@native $world:tt $inputs:tt [$($output:ident: $ty:ty),*] [$($exit:ident),+] [] $body:block) => {
        Behaviour::Native(behaviour!(@call call $world $inputs {
            #[expect(non_camel_case_types, reason = "they are named as in graph files")]
            enum Exit { $($exit),+ }
            let (exit $(, $output)*) = $body;
            let results = vec![$(<$ty as Returned>::into_value($output, call.frame.world)?),*];
            call.give_all(results, Some(exit as usize))
        }))
    };
    (@update [$room:ident] [$subject:ident: $held:ty $(, $input:ident: $ty:ty)*] $body:block) => {
        behaviour!(@call call [] [$($input: $ty),*] {
            call.update(#[inline(always)] |$subject, $room| {
                let $subject = <$held as Subject>::of($subject)?;
                $body;
                Ok(())
            })
        })
    };
    (@call $call:ident [$($context:ident)?] [$($input:ident: $ty:ty),*] $body:block) => {
        |world, registers, stack, site| {
            let mut $call = Call { frame: $crate::lang::frame::Frame { world, registers, stack }, site };
            let ((reader, budget), mut inputs) = ($call.frame.split(), &*site.inputs);
            $(let $input = <$ty as Argument>::take(reader, &mut inputs, budget)?;)*
            $(let $context = behaviour!(@context $context $call budget);)?
            $body
        }
    };
    (@context world $call:ident $budget:ident) => { &mut *$call.frame.world };
    (@context world_and_self $call:ident $budget:ident) => { (&mut *$call.frame.world, $call.frame.stack.cursor.this) };
    (@context budget $call:ident $budget:ident) => { $budget };
}

pub(crate) use {behaviour, nodes};

/// The text of a doc comment. The web player shows no help, and is smaller without it.
#[inline]
pub fn help(comment: &'static str) -> &'static str {
    if cfg!(target_arch = "wasm32") { "" } else { comment.trim_start() }
}

/// A port whose name is a keyword of Rust is written as a raw identifier.
pub fn port_name(identifier: &'static str) -> &'static str {
    identifier.trim_start_matches("r#")
}
