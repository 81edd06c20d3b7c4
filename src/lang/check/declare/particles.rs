//! The styles of particles.

use super::Context;
use super::settings::color;
use super::sprites::{check_frame, named_sprite};
use crate::base::{Color, Diagnostics, Span};
use crate::content::format::{Json, ParticleShape, ParticlesEntry, Spanned};
use crate::world::{Catalog, ParticleStyle, Particles};

/// The least and the most that a number may be.
type Bounds = [f64; 2];

const ANY: Bounds = [-1e6, 1e6];
const AMOUNT: Bounds = [0.0, Particles::MOST as f64];
const LIFE: Bounds = [0.01, 60.0];
const SIZE: Bounds = [0.0, 4096.0];

pub fn particles(catalog: &mut Catalog, context: &mut Context) {
    for (name, entry) in context.game.particles.sorted() {
        let style = style(entry, catalog, &mut Reader(context.diagnostics));
        catalog.particles.add(name, style);
    }
}

fn style(entry: &ParticlesEntry, catalog: &Catalog, read: &mut Reader) -> ParticleStyle {
    let sprite = entry.sprite.as_ref().and_then(|name| named_sprite(name, catalog, read.0));
    match (&entry.sprite, &entry.shape, &entry.frames) {
        (Some(_), Some(shape), _) => {
            read.0.error_once(shape.span, "particles have a `sprite` or a `shape`, but not both");
        }
        (None, _, Some(frames)) => {
            read.0.error_once(frames.span, "these particles have no `sprite` to take frames from");
        }
        (_, _, Some(frames)) if frames.is_empty() => read.refuse_empty(frames.span),
        _ => {}
    }
    let frames = match &entry.frames {
        Some(frames) => Vec::from_iter(frames.iter().map(|frame| {
            check_frame(frame, sprite.as_deref(), read.0);
            frame.value as f64
        })),
        None => Vec::new(),
    };
    let count = entry.count.as_ref().map(|it| Spanned { value: it.value as f64, span: it.span });
    let usual_size = sprite.as_ref().map_or(4.0, |sprite| sprite.frame_size()[0]);
    ParticleStyle {
        frames,
        is_round: entry.shape.as_ref().is_some_and(|it| it.value == ParticleShape::Ellipse),
        count: read.number(&count, AMOUNT).unwrap_or(10.0),
        rate: read.number(&entry.rate, AMOUNT).unwrap_or(30.0),
        life: read.range(&entry.life, LIFE).unwrap_or([0.5; 2]),
        offset: read.vector(&entry.offset),
        area: read.vector(&entry.area),
        speed: read.range(&entry.speed, ANY).unwrap_or([50.0, 100.0]),
        direction: read.number(&entry.direction, ANY).unwrap_or(-90.0),
        spread: read.number(&entry.spread, [0.0, 360.0]).unwrap_or(360.0),
        gravity: read.vector(&entry.gravity),
        drag: read.number(&entry.drag, [0.0, 1000.0]).unwrap_or(0.0),
        sizes: read.numbers(&entry.size, SIZE).unwrap_or(vec![usual_size]),
        colors: read.colors(&entry.color).unwrap_or(vec![Color::WHITE]),
        depth: entry.depth.as_ref().map(|depth| depth.value),
        sorts_by_y: entry.sort_by_y.unwrap_or(false),
        sprite,
    }
}

/// Each method gives `None` for a key that is left out or wrong.
struct Reader<'a>(&'a mut Diagnostics);

impl Reader<'_> {
    fn within(&mut self, number: f64, span: Span, [least, most]: Bounds) -> Option<f64> {
        let is_within = (least..=most).contains(&number);
        if !is_within {
            self.0.error_once(span, format!("expected a number from {least} to {most}"));
        }
        is_within.then_some(number)
    }

    fn number(&mut self, written: &Option<Spanned<f64>>, bounds: Bounds) -> Option<f64> {
        written.as_ref().and_then(|it| self.within(it.value, it.span, bounds))
    }

    fn vector(&mut self, written: &Option<Spanned<[f64; 2]>>) -> [f64; 2] {
        let Some(Spanned { value, span }) = written else { return [0.0; 2] };
        value.map(|part| self.within(part, *span, ANY).unwrap_or(0.0))
    }

    fn refuse_empty(&mut self, span: Span) {
        self.0.error_once(span, "this list needs at least one item");
    }

    fn refuse<T>(&mut self, item: &Spanned<Json>, wanted: &str) -> Option<T> {
        self.0.error_once(item.span, format!("expected {wanted}, found {}", item.described()));
        None
    }

    /// The items of a list, or a single value as the only one.
    fn items<'j>(&mut self, written: &'j Option<Spanned<Json>>) -> Option<&'j [Spanned<Json>]> {
        let written = written.as_ref()?;
        match &written.value {
            Json::Array(items) if items.is_empty() => {
                self.refuse_empty(written.span);
                None
            }
            Json::Array(items) => Some(items),
            _ => Some(std::slice::from_ref(written)),
        }
    }

    fn numbers(&mut self, written: &Option<Spanned<Json>>, bounds: Bounds) -> Option<Vec<f64>> {
        let items = self.items(written)?;
        let number = |item: &Spanned<Json>| match item.value {
            Json::Number(number) => self.within(number, item.span, bounds),
            _ => self.refuse(item, "a number"),
        };
        items.iter().map(number).collect()
    }

    fn range(&mut self, written: &Option<Spanned<Json>>, bounds: Bounds) -> Option<Bounds> {
        match self.numbers(written, bounds)?[..] {
            [only] => Some([only; 2]),
            [least, most] if least <= most => Some([least, most]),
            _ => {
                self.0.error_once(written.as_ref()?.span, "expected a number, or `[least, most]`");
                None
            }
        }
    }

    fn colors(&mut self, written: &Option<Spanned<Json>>) -> Option<Vec<Color>> {
        let items = self.items(written)?;
        let color = |item: &Spanned<Json>| match item.as_text() {
            Some(text) => Some(color(&Spanned { value: text.into(), span: item.span }, self.0)),
            None => self.refuse(item, "a colour"),
        };
        items.iter().map(color).collect()
    }
}
