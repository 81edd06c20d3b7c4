//! Events and timers that nobody hears, that nobody sends, or that two components fight over.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Mentions;
use super::{CheckedGame, Unit};
use crate::base::words::{nearest, quoted};
use crate::base::{Diagnostic, Diagnostics, Id, KindId, Lint, SymbolKind, Value};
use crate::lang::check::Operation;
use crate::lang::registry::Signal;

/// The most steps spent on which object reaches which. In a game that needs more, events and
/// timers are matched by name alone.
const MAX_WORK: usize = 5_000_000;

/// A node that sends a signal or listens for one.
struct End {
    unit: usize,
    node: NodeIndex,
    signal: Signal,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// The object that the flow runs on.
    Own,
    Kind(KindId),
    Anyone,
}

#[derive(Default)]
struct Wiring {
    senders: Vec<(End, Target)>,
    listeners: Vec<End>,
    timer_stops: Vec<End>,
    /// By graph: its senders to their own object, its listeners, and the functions that it calls.
    own_senders: Vec<Vec<usize>>,
    own_listeners: Vec<Vec<usize>>,
    calls: Vec<Vec<usize>>,
}

/// What following senders to the objects that they reach has found.
#[derive(Default)]
struct Deliveries {
    /// The senders whose objects are known, and whether any of those listens.
    is_heard: FxHashMap<usize, bool>,
    reached_listeners: FxHashSet<usize>,
    /// A kind, and two of its components with the senders by which they start one timer.
    shared_timers: Vec<(KindId, [(usize, usize); 2])>,
}

impl Wiring {
    fn new(checked: &CheckedGame) -> Self {
        let mut wiring = Self::default();
        for (id, unit) in checked.units.iter().enumerate() {
            let (mut own_senders, mut own_listeners, mut calls) = (vec![], vec![], vec![]);
            for (node, operation) in unit.flow() {
                let end = |signal| End { unit: id, node, signal };
                let target =
                    |input: usize| match unit.graph.operation(unit.graph.inputs(node)[input]) {
                        Operation::This => Target::Own,
                        Operation::Constant(Value::Object(placed)) => {
                            Target::Kind(checked.scope.catalog.scene[placed.slot as usize].kind)
                        }
                        _ => Target::Anyone,
                    };
                let timer = || {
                    let native = operation.native()?;
                    native.inputs.first().filter(|port| port.name == "timer")?;
                    let name = unit.graph.constant(unit.graph.inputs(node)[0])?.as_text()?;
                    Some((native.name, Signal::Timer(name.clone())))
                };
                let (signal, target) = match operation {
                    Operation::Send(name) => (Signal::Event(name.clone()), target(0)),
                    Operation::Broadcast(name) => (Signal::Event(name.clone()), Target::Anyone),
                    _ if let Some(("start_timer", signal)) = timer() => (signal, target(3)),
                    _ if let Some((_, signal)) = timer() => {
                        wiring.timer_stops.push(end(signal));
                        continue;
                    }
                    Operation::Trigger(trigger)
                        if matches!(trigger.signal, Signal::Event(_) | Signal::Timer(_)) =>
                    {
                        own_listeners.push(wiring.listeners.len());
                        wiring.listeners.push(end(trigger.signal.clone()));
                        continue;
                    }
                    Operation::Call(function) => {
                        calls.push(function.index());
                        continue;
                    }
                    _ => continue,
                };
                own_senders.extend((target == Target::Own).then_some(wiring.senders.len()));
                wiring.senders.push((end(signal), target));
            }
            wiring.own_senders.push(own_senders);
            wiring.own_listeners.push(own_listeners);
            wiring.calls.push(calls);
        }
        wiring
    }

    /// The senders to its own object that a component runs, itself or through functions.
    fn run_by(&self, component: usize, work: &mut usize) -> Option<Vec<usize>> {
        let (mut senders, mut seen) = (Vec::new(), FxHashSet::default());
        let mut graphs = vec![component];
        while let Some(graph) = graphs.pop() {
            *work = work.checked_sub(self.own_senders[graph].len() + self.calls[graph].len())?;
            senders.extend(&self.own_senders[graph]);
            graphs.extend(self.calls[graph].iter().filter(|&&function| seen.insert(function)));
        }
        Some(senders)
    }

    fn deliver(&self, checked: &CheckedGame) -> Option<Deliveries> {
        let (mut found, mut work) = (Deliveries::default(), MAX_WORK);
        let kinds = &checked.scope.catalog.kinds;
        let mut addressed = vec![Vec::new(); kinds.len()];
        for (sender, (_, target)) in self.senders.iter().enumerate() {
            if let Target::Kind(kind) = target {
                addressed[kind.index()].push(sender);
            }
        }
        for (id, kind) in kinds.iter() {
            let components = || kind.components.iter().map(|component| component.index());
            let mut arriving = std::mem::take(&mut addressed[id.index()]);
            let mut starters = FxHashMap::default();
            for component in components() {
                for sender in self.run_by(component, &mut work)? {
                    arriving.push(sender);
                    let signal = &self.senders[sender].0.signal;
                    let first = *starters.entry(signal).or_insert((component, sender));
                    if first.0 != component && matches!(signal, Signal::Timer(_)) {
                        found.shared_timers.push((id, [first, (component, sender)]));
                    }
                }
            }
            let listeners = || components().flat_map(|component| &self.own_listeners[component]);
            let heard: FxHashSet<_> = listeners().map(|&at| &self.listeners[at].signal).collect();
            let mut sent = FxHashSet::default();
            for sender in arriving {
                let signal = &self.senders[sender].0.signal;
                *found.is_heard.entry(sender).or_default() |= heard.contains(signal);
                sent.insert(signal);
            }
            let reached = listeners().filter(|&&at| sent.contains(&self.listeners[at].signal));
            found.reached_listeners.extend(reached);
        }
        Some(found)
    }
}

impl End {
    /// The kind and the name of its event or timer. The kind's noun is also the port that names it.
    fn name(&self) -> (SymbolKind, &str) {
        match &self.signal {
            Signal::Timer(name) => (SymbolKind::Timer, name),
            Signal::Event(name) => (SymbolKind::Event, name),
            _ => unreachable!("only events and timers have ends"),
        }
    }

    /// "the event `hit`".
    fn described(&self) -> String {
        let (kind, name) = self.name();
        format!("the {} {}", kind.noun(), quoted(name))
    }
}

/// The first of the ends for each signal.
type BySignal<'w> = FxHashMap<&'w Signal, &'w End>;

fn by_signal<'w>(ends: impl DoubleEndedIterator<Item = &'w End>) -> BySignal<'w> {
    ends.rev().map(|end| (&end.signal, end)).collect()
}

pub fn check(checked: &CheckedGame, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let wiring = Wiring::new(checked);
    let deliveries = wiring.deliver(checked).unwrap_or_default();
    let mut warner = Warner { checked, diagnostics };
    let senders = by_signal(wiring.senders.iter().map(|(end, _)| end));
    let listeners = by_signal(wiring.listeners.iter());
    let never_runs = |end: &End| checked.units[end.unit].kinds.is_empty();
    let unlisted = by_signal(wiring.listeners.iter().filter(|end| never_runs(end)));

    // The signals that may reach any object, or whose going astray is reported at the sender.
    let mut excused = FxHashSet::default();
    for (id, (end, target)) in wiring.senders.iter().enumerate() {
        let is_heard = deliveries.is_heard.get(&id).copied();
        excused.extend((is_heard != Some(true)).then_some(&end.signal));
        match listeners.get(&end.signal) {
            None => warner.unheard(end, &listeners),
            Some(listener) if is_heard == Some(false) && !unlisted.contains_key(&end.signal) => {
                warner.misdirected(end, *target, listener);
            }
            Some(_) => {}
        }
    }
    let is_mentioned = |end: &End| {
        let (kind, name) = end.name();
        mentions.has(&kind.named(name))
    };
    for (id, end) in wiring.listeners.iter().enumerate().filter(|(_, end)| !never_runs(end)) {
        let is_reached =
            deliveries.reached_listeners.contains(&id) || excused.contains(&end.signal);
        if !is_reached && !is_mentioned(end) {
            warner.unsent(end, &senders);
        }
    }
    for end in &wiring.timer_stops {
        if !senders.contains_key(&end.signal) && !is_mentioned(end) {
            warner.unsent(end, &senders);
        }
    }
    let mut warned = FxHashSet::default();
    for (kind, starters) in deliveries.shared_timers {
        let starters = starters.map(|(unit, at)| (&checked.units[unit], &wiring.senders[at].0));
        if !warner.allows_sharing(starters)
            && warned.insert((&starters[1].0.graph.name, &starters[1].1.signal))
        {
            warner.shared_timer(kind, starters);
        }
    }
}

struct Warner<'a> {
    checked: &'a CheckedGame<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl Warner<'_> {
    fn warn(&mut self, lint: Lint, end: &End, message: String) -> &mut Diagnostic {
        let (unit, (kind, name)) = (&self.checked.units[end.unit], end.name());
        let is_declared =
            kind == SymbolKind::Event && self.checked.scope.catalog.events.find(name).is_some();
        let is_allowed = (is_declared && self.checked.game.allow.contains(&lint))
            || unit.allows(lint, unit.graph.id(end.node));
        let warning = Diagnostic::warning(lint, unit.port(end.node, kind.noun()), message);
        self.diagnostics.push_unless(is_allowed, warning)
    }

    fn locate(&self, end: &End) -> String {
        let graph = self.checked.units[end.unit].graph;
        let place = self.checked.scope.sources.locate(graph.model[end.node].place.span);
        format!("{} at {place}", quoted(graph.id(end.node)))
    }

    fn near_name(&self, end: &End, others: &BySignal) -> Option<String> {
        let (kind, name) = self.diagnostics.is_explaining_warnings().then(|| end.name())?;
        let others = others.values().map(|other| other.name());
        let near = nearest(name, others.filter(|other| other.0 == kind).map(|other| other.1))?;
        Some(format!("did you mean {}?", quoted(near)))
    }

    fn unheard(&mut self, end: &End, listeners: &BySignal) {
        let trigger = if let Signal::Timer(_) = end.signal { "on_timer" } else { "on_event" };
        let help = self.near_name(end, listeners);
        self.warn(Lint::Unheard, end, format!("no trigger listens for {}", end.described()))
            .help(help.unwrap_or(format!("add an `{trigger}` trigger, or remove this node")));
    }

    fn misdirected(&mut self, end: &End, target: Target, listener: &End) {
        let note = format!("{} listens for it, but on another object", self.locate(listener));
        let object = if target == Target::Own { "this object" } else { "the target" };
        let message = format!("no trigger of {object} listens for {}", end.described());
        self.warn(Lint::Unheard, end, message).note(note).help(match end.signal {
            Signal::Timer(_) => "a timer rings on one object; name that one in `target`",
            _ => "name that object in `target`, or reach every object with `broadcast`",
        });
    }

    fn unsent(&mut self, end: &End, senders: &BySignal) {
        let (verb, help) = match end.signal {
            Signal::Timer(_) => ("starts", "start it with `start_timer`, or remove this node"),
            _ => ("sends", "send it with `send_event` or `broadcast`, or remove this node"),
        };
        let elsewhere = senders.get(&end.signal).map(|sender| self.locate(sender));
        let near = elsewhere.is_none().then(|| self.near_name(end, senders)).flatten();
        let whom = if elsewhere.is_some() { " for this object" } else { "" };
        let message = format!("nothing {verb} {}{whom}", end.described());
        let warning = self.warn(Lint::Unsent, end, message).help(near.unwrap_or(help.into()));
        warning.notes.extend(elsewhere.map(|sender| format!("{sender} {verb} it for another")));
    }

    fn allows_sharing(&self, starters: [(&Unit, &End); 2]) -> bool {
        let allows = |(component, end): (&Unit, &End)| {
            let unit = &self.checked.units[end.unit];
            component.file.allow.contains(&Lint::SharedTimer)
                || unit.allows(Lint::SharedTimer, unit.graph.id(end.node))
        };
        self.checked.game.allow.contains(&Lint::SharedTimer) || starters.into_iter().any(allows)
    }

    fn shared_timer(&mut self, kind: KindId, [first, second]: [(&Unit, &End); 2]) {
        let kind = self.checked.scope.catalog.kinds.name(kind);
        let [kind, one, other] =
            [kind, &first.0.graph.name, &second.0.graph.name].map(|name| quoted(name));
        let note = format!("{one} starts it with {}", self.locate(first.1));
        let timer = second.1.described();
        let message = format!("the components {one} and {other} of {kind} both start {timer}");
        let help = "an object has one timer of each name, so each restarts the other's; rename one";
        self.warn(Lint::SharedTimer, second.1, message).note(note).help(help);
    }
}
