//! What must hold of any arrangement: of the shipped graphs, of random ones and of extreme ones.

use super::*;
use crate::base::Type;
use crate::lang::registry::Sort;
use crate::tools::diagram::*;
use crate::tools::edit::Slot;
use crate::tools::shipped::shipped_games;

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

fn card(look: Look, ports: usize) -> Card {
    let exit = |key: &str| ExitRow {
        slot: Slot::key(key),
        label: key.into(),
        help: String::new(),
        broken: None,
        is_spare: false,
    };
    let input = InputRow {
        slot: Slot::key("value"),
        label: "value".into(),
        help: String::new(),
        sort: Sort::Data,
        ty: Type::Number,
        content: Content::Expression("$score + ".repeat(ports * ports)),
        is_folded: false,
        facts: InputFacts::default(),
    };
    let exits = if look == Look::Data { 0 } else { ports };
    Card {
        id: "node".into(),
        type_name: "sort".into(),
        title: "Sort the scores, ".repeat(ports),
        family: "Lists",
        look,
        note: (ports == 2).then(|| "A note.".into()),
        position: None,
        is_reached: true,
        error: None,
        has_flow_input: look == Look::Action,
        exits: ["next", "true", "false"][..exits].iter().map(|key| exit(key)).collect(),
        inputs: vec![input; if look == Look::Trigger { 0 } else { ports }],
        outputs: vec![OutputRow { name: "value".into(), help: String::new(), ty: Type::Any }],
        gives_measure: false,
        followers: Vec::new(),
        data_readers: Vec::new(),
    }
}

fn wire(from: usize, out: Pin, to: usize, into: Pin) -> Wire {
    Wire { from: End { card: from, pin: out }, to: End { card: to, pin: into }, is_mention: false }
}

/// Without `has_cycles`, an action's output may still be read by a node that comes before it.
fn random_diagram(seed: u64, has_cycles: bool) -> Diagram {
    let mut dice = Dice(seed);
    let looks = [Look::Trigger, Look::Action, Look::Action, Look::Action, Look::Data, Look::Data];
    let count = 1 + dice.below(50);
    let cards: Vec<Card> =
        (0..count).map(|_| card(looks[dice.below(6)], 1 + dice.below(3))).collect();
    let depth: Vec<usize> = (0..count).map(|_| dice.below(1000)).collect();
    let is_allowed = |from: usize, to: usize| has_cycles || depth[from] < depth[to];
    let mut wires = Vec::new();
    for (index, card) in cards.iter().enumerate() {
        for exit in 0..card.exits.len() {
            let to = dice.below(count);
            if cards[to].has_flow_input && is_allowed(index, to) {
                wires.push(wire(index, Pin::Exit(exit), to, Pin::FlowIn));
            }
        }
        for input in 0..card.inputs.len() {
            let from = dice.below(count);
            if if cards[from].look == Look::Data { is_allowed(from, index) } else { input == 2 } {
                wires.push(wire(from, Pin::Output(0), index, Pin::Input(input)));
            }
        }
    }
    let comment = Comment { id: "c".into(), text: "Words. ".repeat(30), position: None };
    Diagram { cards, wires, comments: vec![comment; dice.below(4)], ..Diagram::default() }
}

/// Checks what holds even with cycles and fixed positions.
#[track_caller]
fn arranged(diagram: &Diagram) -> Geometry {
    let places = arrange(diagram);
    assert_eq!(places, arrange(diagram));
    let geometry = Geometry::new(diagram, &places);
    let cards = geometry.cards.iter().zip(&diagram.cards).map(|(at, it)| (at.area, it.position));
    let comments = geometry.comments.iter().zip(&diagram.comments);
    let all: Vec<_> = cards.chain(comments.map(|(area, it)| (*area, it.position))).collect();
    for (index, &(area, position)) in all.iter().enumerate() {
        if let Some(position) = position {
            assert_eq!(area.min, position);
            continue;
        }
        assert_eq!(area.min.map(|it| it % 10.0), [0.0; 2], "{}", diagram.name);
        let overlapping = all.iter().filter(|(other, _)| other.overlaps(area)).count();
        assert_eq!(overlapping, 1, "card {index} of {}", diagram.name);
    }
    geometry
}

/// As text does: a wire may lead back only to a lower line, and only in a graph too wide for one.
#[track_caller]
fn assert_reads_from_left_to_right(diagram: &Diagram) {
    let geometry = arranged(diagram);
    assert_frames_hold_only_their_own(diagram, &geometry);
    for wire in &diagram.wires {
        if wire.to.pin == Pin::FlowIn || diagram.cards[wire.from.card].look == Look::Data {
            let [from, to] = [wire.from, wire.to].map(|end| geometry.pin(end));
            let wraps = geometry.bounds().size()[0] > 1000.0
                && geometry.cards[wire.from.card].area.max[1] < to[1];
            assert!(from[0] < to[0] || wraps, "{wire:?} of {}", diagram.name);
        }
    }
}

#[test]
fn every_shipped_graph_reads_from_left_to_right() {
    let mut count = 0;
    for game in shipped_games() {
        let analysis = Analysis::of(&game);
        for (_, _, path) in analysis.graphs() {
            let diagram = analysis.diagram(path).unwrap();
            assert_reads_from_left_to_right(&diagram);
            assert!(!Sheet::of(&diagram).to_svg().contains("…</t"), "{path} has words cut off");
            count += 1;
        }
    }
    assert!(count > 100);
}

#[test]
fn random_graphs_read_from_left_to_right() {
    for seed in 0..60 {
        let name = format!("seed {seed}");
        assert_reads_from_left_to_right(&Diagram { name, ..random_diagram(seed, false) });
    }
}

#[test]
fn positions_are_kept_and_the_rest_overlap_nothing_even_with_cycles() {
    for seed in 0..60 {
        let mut diagram = Diagram { name: format!("seed {seed}"), ..random_diagram(seed, true) };
        arranged(&diagram);
        let mut dice = Dice(seed);
        let cards = diagram.cards.iter_mut().map(|card| &mut card.position);
        for position in cards.chain(diagram.comments.iter_mut().map(|it| &mut it.position)) {
            let place = [(); 2].map(|()| dice.below(1500) as f32 - 700.5);
            *position = (dice.below(2 + seed as usize % 9) == 0).then_some(place);
        }
        arranged(&diagram);
    }
}

/// Deals the cards and comments of a random diagram among up to four frames.
fn framed_diagram(seed: u64) -> Diagram {
    let mut diagram =
        Diagram { name: format!("seed {seed}"), ..random_diagram(seed, seed.is_multiple_of(2)) };
    let frame =
        Frame { id: "f".into(), title: "A title ".repeat(4), cards: vec![], comments: vec![] };
    let (mut dice, mut frames) = (Dice(seed), vec![frame; 6]);
    (0..diagram.cards.len()).for_each(|card| frames[dice.below(6)].cards.push(card));
    (0..diagram.comments.len()).for_each(|comment| frames[dice.below(6)].comments.push(comment));
    diagram.frames = frames.into_iter().take(4).filter(|it| !it.cards.is_empty()).collect();
    diagram
}

#[track_caller]
fn assert_frames_hold_only_their_own(diagram: &Diagram, geometry: &Geometry) {
    for (&area, frame) in geometry.frames.iter().zip(&diagram.frames) {
        let under = |areas: &[Area]| {
            Vec::from_iter((0..areas.len()).filter(|&at| areas[at].overlaps(area)))
        };
        let cards = Vec::from_iter(geometry.cards.iter().map(|card| card.area));
        assert_eq!(under(&cards), frame.cards, "{}", diagram.name);
        assert_eq!(under(&geometry.comments), frame.comments, "{}", diagram.name);
        assert_eq!(under(&geometry.frames).len(), 1, "{}", diagram.name);
    }
}

#[test]
fn a_frame_overlaps_nothing_but_its_own_when_arranged_or_tidied() {
    for seed in 0..40 {
        let mut diagram = framed_diagram(seed);
        let geometry = arranged(&diagram);
        assert_frames_hold_only_their_own(&diagram, &geometry);
        diagram
            .comments
            .iter_mut()
            .zip(&geometry.comments)
            .for_each(|(it, area)| it.position = Some(area.min));
        assert_frames_hold_only_their_own(
            &diagram,
            &Geometry::new(&diagram, &tidy(&diagram, &geometry)),
        );

        // A card that has no position keeps out of the frames that have one.
        let framed = Vec::from_iter(diagram.frames.iter().flat_map(|frame| frame.cards.clone()));
        framed
            .iter()
            .for_each(|&card| diagram.cards[card].position = Some(geometry.cards[card].area.min));
        assert_frames_hold_only_their_own(&diagram, &arranged(&diagram));
        framed.iter().step_by(3).for_each(|&card| diagram.cards[card].position = None);
        arranged(&diagram);
        diagram.cards[0].position = Some([f32::MAX, -1e20]);
        assert!(Sheet::of(&diagram).to_svg().ends_with("</svg>\n"));
    }
}

#[test]
fn a_new_card_stands_beside_what_it_is_wired_to() {
    let mut diagram = Diagram {
        cards: vec![card(Look::Trigger, 1), card(Look::Action, 1)],
        wires: vec![wire(0, Pin::Exit(0), 1, Pin::FlowIn)],
        ..Diagram::default()
    };
    diagram.cards[0].position = Some([-900.0, 700.0]);
    let [from, .., to] = arranged(&diagram).curve(&diagram.wires[0]);
    assert_eq!(to, [from[0] + 50.0, from[1]]);
}

#[test]
fn thousands_of_cards_need_no_deep_stack_and_make_no_tower() {
    const COUNT: usize = 5000;
    let size = |look, wires: Vec<Wire>| {
        let diagram = Diagram { cards: vec![card(look, 1); COUNT], wires, ..Diagram::default() };
        Geometry::new(&diagram, &arrange(&diagram)).bounds().size()
    };
    let ring = |out, into| (0..COUNT).map(|at| wire(at, out, (at + 1) % COUNT, into)).collect();
    let [width, height] = size(Look::Action, ring(Pin::Exit(0), Pin::FlowIn));
    assert!((1.0..2.5).contains(&(width / height)), "{width} by {height}");
    size(Look::Data, ring(Pin::Output(0), Pin::Input(0)));
    size(Look::Action, (0..COUNT).map(|at| wire(at, Pin::Exit(0), 0, Pin::FlowIn)).collect());
    let [width, height] = size(Look::Trigger, Vec::new());
    assert!((1.0..2.5).contains(&(width / height)), "{width} by {height}");
}

#[test]
fn a_wire_goes_round_a_card_in_its_way() {
    let card = Area { min: [200.0, -20.0], max: [400.0, 40.0] };
    let curve = curve::curve_around([0.0; 2], [600.0, 0.0], [card].into_iter());
    assert!((0..=100).all(|step| !card.contains(point_on(curve, step as f32 / 100.0))));
}

#[test]
fn a_picture_is_bounded_however_far_apart_its_cards_are() {
    for far in [2e5, 1e6, 1e12, f32::MAX, f32::INFINITY] {
        let mut diagram = random_diagram(5, true);
        diagram.cards[0].position = Some([far, 0.0]);
        let png = Sheet::of(&diagram).to_png();
        assert!(image::load_from_memory(&png).unwrap().width() <= 16_000);
    }
}

fn chain(length: usize) -> Diagram {
    let cards = (0..length).map(|at| card(if at == 0 { Look::Trigger } else { Look::Action }, 1));
    let wires = (1..length).map(|at| wire(at - 1, Pin::Exit(0), at, Pin::FlowIn));
    Diagram { cards: cards.collect(), wires: wires.collect(), ..Diagram::default() }
}

#[test]
fn a_long_chain_wraps_with_its_wires_in_the_clear_and_a_short_one_does_not() {
    let lines = |length| {
        let (diagram, geometry) = (chain(length), arranged(&chain(length)));
        for wire in &diagram.wires {
            let points = (1..100).map(|step| point_on(geometry.curve(wire), step as f32 / 100.0));
            let is_hidden = |point| geometry.cards.iter().any(|card| card.area.contains(point));
            assert_eq!(points.filter(|&point| is_hidden(point)).count(), 0, "{wire:?}");
        }
        geometry.cards.chunk_by(|a, b| a.area.min[1] == b.area.min[1]).count()
    };
    assert_eq!(lines(6), 1);
    assert!((4..=8).contains(&lines(40)), "{}", lines(40));
}

#[test]
fn tidying_keeps_a_comment_with_its_card_and_over_nothing() {
    let mut diagram = chain(4);
    let corners = [[0.0, 0.0], [900.0, 900.0], [-700.0, 400.0], [300.0, -900.0]];
    diagram.cards.iter_mut().zip(corners).for_each(|(card, at)| card.position = Some(at));
    let comment = |at| Comment { id: "c".into(), text: "Words. ".repeat(9), position: Some(at) };
    diagram.comments = [[900.0, 820.0], [-700.0, 490.0], [5000.0, 0.0]].map(comment).into();
    let first = tidy(&diagram, &arranged(&diagram));
    let tidied = Geometry::new(&diagram, &first);
    for (comment, card) in [(0, 1), (1, 2)] {
        let (comment, card) = (tidied.comments[comment], tidied.cards[card].area);
        assert_eq!(comment.min[0], card.min[0]);
        assert!((10.0..20.0).contains(&(card.min[1] - comment.max[1])));
    }
    let all = Vec::from_iter(tidied.cards.iter().map(|it| it.area).chain(tidied.comments.clone()));
    assert!(all.iter().all(|area| all.iter().filter(|it| it.overlaps(*area)).count() == 1));
    assert_eq!(tidy(&diagram, &tidied), first);
}

#[test]
fn every_title_can_be_read_when_a_large_graph_is_fitted_to_the_view() {
    let path = "components/computer-sort.json";
    let mut diagrams = shipped_games().map(|game| Analysis::of(&game).diagram(path));
    let diagram = diagrams.find_map(Result::ok).unwrap();
    let geometry = arranged(&diagram);
    let [width, height] = geometry.bounds().size();
    let zoom = (800.0 / width).min(700.0 / height);
    for (index, card) in diagram.cards.iter().enumerate() {
        let mut shown = String::new();
        for primitive in card_at_zoom(&diagram, &geometry, index, zoom).primitives() {
            let Primitive::Label { at, text, size, .. } = primitive else { continue };
            let end = [at[0] + text_width(text.trim_end(), *size, false), at[1]];
            assert!(size * zoom > 6.9 && geometry.cards[index].area.contains(end), "{text}");
            shown += text;
        }
        assert_eq!(shown, card.title);
    }
    assert!(!diagram.frames.is_empty());
    for (&area, frame) in geometry.frames.iter().zip(&diagram.frames) {
        let is_legible = |it: &Primitive| matches!(it, Primitive::Label { text, size, .. } if *text == frame.title && size * zoom > 8.9);
        assert!(
            frame_title(area, &frame.title, zoom).primitives().any(is_legible),
            "{}",
            frame.title
        );
    }
}

#[test]
fn every_built_in_family_has_a_colour() {
    for node in crate::lang::nodes::built_in().iter() {
        assert!(theme::family_color(node.family).is_some(), "{}", node.family);
    }
}
