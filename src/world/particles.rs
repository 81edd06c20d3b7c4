//! Particles. They are looks only: nothing that a graph can read depends on them.
//!
//! Only bursts are kept. Where each particle is follows from its burst's age and seed when it is drawn,
//! so a step moves nothing, and a style that is changed shows at once.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Catalog, Figure, Object, Presence, Scope, World};
use crate::base::arithmetic::mix;
use crate::base::tiles::Flips;
use crate::base::vectors::{Vector, plus, rotated, times};
use crate::base::{Color, ObjectId, PlacementId, Region, STEPS_PER_SECOND, Sprite};

/// An entry of `particles`. Each pair is the least and the most, and each list runs over a particle's life.
#[derive(Debug)]
pub struct ParticleStyle {
    pub sprite: Option<Arc<Sprite>>,
    /// With none, all the sprite's are shown.
    pub frames: Vec<f64>,
    pub is_round: bool,
    pub count: f64,
    pub rate: f64,
    pub life: [f64; 2],
    pub offset: Vector,
    pub area: Vector,
    pub speed: [f64; 2],
    pub direction: f64,
    pub spread: f64,
    pub gravity: Vector,
    pub drag: f64,
    pub sizes: Vec<f64>,
    pub colors: Vec<Color>,
    pub depth: Option<f64>,
    pub sorts_by_y: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Particles {
    /// Oldest first.
    pub(super) bursts: VecDeque<Burst>,
    /// How many particles the bursts have in all.
    count: u32,
    /// How many bursts there have been, which seeds the next.
    made: u64,
    /// In order of object and style.
    streams: Vec<Stream>,
}

/// Particles that set out together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burst {
    pub style: usize,
    pub position: Vector,
    pub depth: f64,
    pub scrolls: bool,
    direction: f64,
    count: u32,
    seed: u64,
    steps: u32,
    scope: Scope,
    is_pausable: bool,
}

#[derive(Clone, Copy, Debug)]
struct Stream {
    source: ObjectId,
    style: usize,
    /// The part of a particle that is left over from the last step.
    owed: f64,
}

impl Particles {
    /// Beyond this many, the oldest bursts go.
    pub const MOST: u32 = 10_000;
    const MOST_STREAMS: usize = 1000;

    pub fn bytes(&self) -> u64 {
        (self.bursts.len() * size_of::<Burst>() + size_of_val(&self.streams[..])) as u64
    }

    /// What is not given comes from the style, placed and turned as `source` is.
    pub fn emit(
        &mut self,
        (style, entry): (usize, &ParticleStyle),
        source: Option<&Object>,
        at: Option<Vector>,
        direction: Option<f64>,
        count: f64,
    ) {
        let count = (count.round() as u32).min(Self::MOST);
        let transform = source.map(|source| &*source.transform);
        let (position, usual_direction) = match (at, transform) {
            _ if count == 0 => return,
            (Some(at), _) => (plus(at, entry.offset), entry.direction),
            (None, Some(it)) => {
                let [across, down] = it.world_scale();
                let direction =
                    if across < 0.0 { 180.0 - entry.direction } else { entry.direction };
                let direction = if down < 0.0 { -direction } else { direction };
                (it.point_at(entry.offset), direction + it.world_rotation())
            }
            (None, None) => return,
        };
        (self.count, self.made) = (self.count + count, self.made + 1);
        while self.count > Self::MOST
            && let Some(oldest) = self.bursts.pop_front()
        {
            self.count -= oldest.count;
        }
        self.bursts.push_back(Burst {
            style,
            position,
            depth: transform.map_or(0.0, |it| it.depth),
            scrolls: transform.is_none_or(|it| it.scrolls),
            direction: direction.unwrap_or(usual_direction),
            count,
            seed: mix(0, self.made),
            steps: 0,
            scope: source.map_or(Scope::Always, |source| source.scope),
            is_pausable: transform.is_none_or(|it| it.is_pausable()),
        });
    }

    pub fn start(&mut self, source: ObjectId, style: usize) {
        let found = self.streams.binary_search_by_key(&(source, style), |it| (it.source, it.style));
        if let Err(at) = found
            && self.streams.len() < Self::MOST_STREAMS
        {
            self.streams.insert(at, Stream { source, style, owed: 1.0 });
        }
    }

    /// Stops one stream of an object, or else all of them.
    pub fn stop(&mut self, source: ObjectId, style: Option<usize>) {
        let first = self.streams.partition_point(|it| it.source < source);
        let end = self.streams.partition_point(|it| it.source <= source);
        let is_meant = |it: &mut Stream| style.is_none_or(|style| style == it.style);
        self.streams.extract_if(first..end, is_meant).for_each(drop);
    }

    /// The same in a new version of the game, but for those whose style or place is gone.
    pub(super) fn carried(
        &self,
        old: &Catalog,
        new: &Catalog,
        survivor: impl Fn(ObjectId) -> Option<ObjectId>,
    ) -> Self {
        let renumbered = |style| new.particles.find(old.particles.name(style));
        let burst = |burst: &Burst| {
            let scope = match burst.scope {
                Scope::Within(place) => {
                    Scope::Within(PlacementId(survivor(ObjectId::placed(place))?.slot))
                }
                scope => scope,
            };
            Some(Burst { style: renumbered(burst.style)?, scope, ..*burst })
        };
        let bursts = VecDeque::from_iter(self.bursts.iter().filter_map(burst));
        let count = bursts.iter().map(|burst| burst.count).sum();
        let mut carried = Self { bursts, count, made: self.made, streams: Vec::new() };
        for stream in &self.streams {
            if let Some((source, style)) = survivor(stream.source).zip(renumbered(stream.style)) {
                carried.start(source, style);
            }
        }
        carried
    }
}

impl World {
    /// Lets streams flow and bursts age, by one step.
    pub fn advance_particles(&mut self) {
        if self.particles.bursts.is_empty() && self.particles.streams.is_empty() {
            return;
        }
        let mut particles = std::mem::take(&mut self.particles);
        let (view, styles) = (self.view(), &self.catalog.particles);
        let mut streams = std::mem::take(&mut particles.streams);
        streams.retain(|stream| self.objects.exists(stream.source));
        for Stream { source, style, owed } in &mut streams {
            let (source, entry) = (&self.objects[*source], &styles[*style]);
            if source.presence == Presence::Running && source.transform.is_visible() {
                let due = *owed + entry.rate / f64::from(STEPS_PER_SECOND);
                particles.emit((*style, entry), Some(source), None, None, due.floor());
                *owed = due - due.floor();
            }
        }
        particles.bursts.retain_mut(|burst| {
            burst.steps += u32::from(!(burst.is_pausable && self.scenes.is_paused));
            burst.age() <= styles[burst.style].life[1] && view.is_current(burst.scope)
        });
        let count = particles.bursts.iter().map(|burst| burst.count).sum();
        self.particles = Particles { streams, count, ..particles };
    }
}

impl Burst {
    fn age(&self) -> f64 {
        f64::from(self.steps) / f64::from(STEPS_PER_SECOND)
    }

    /// Gives a figure for each living particle in `view`, once `scroll` is added to its position.
    pub fn draw<'a>(
        &self,
        style: &'a ParticleStyle,
        scroll: Vector,
        view: Region,
        mut add: impl FnMut(Figure<'a>),
    ) {
        let (age, drag) = (self.age(), style.drag);
        // How far a speed of 1, and a gravity of 1, have taken a particle against the drag.
        let (flown, fallen) = if drag < 1e-4 {
            (age, age * age / 2.0)
        } else {
            let flown = (1.0 - libm::exp(-drag * age)) / drag;
            (flown, (age - flown) / drag)
        };
        let middle = plus(plus(self.position, scroll), times(style.gravity, fallen));
        for particle in 0..self.count {
            let seed = mix(self.seed, particle.into());
            let chance = |which| (mix(seed, which) >> 11) as f64 / (1u64 << 53) as f64;
            let between = |[least, most]: [f64; 2], which| least + (most - least) * chance(which);
            let lived = age / between(style.life, 0);
            if lived > 1.0 {
                continue;
            }
            let direction = self.direction + style.spread * (chance(1) - 0.5);
            let flight = rotated([between(style.speed, 2) * flown, 0.0], direction);
            let start = [0, 1].map(|axis| style.area[axis] * (chance(3 + axis as u64) - 0.5));
            let (from, to, share) = along(&style.sizes, lived);
            let width = from + (to - from) * share;
            let [across, down] = style.sprite.as_ref().map_or([1.0; 2], |it| it.frame_size());
            let area =
                Region::around(plus(middle, plus(start, flight)), [width, width * down / across]);
            if width > 0.0 && area.overlaps(view) {
                style.figure(area, lived).into_iter().for_each(&mut add);
            }
        }
    }
}

impl ParticleStyle {
    fn figure(&self, area: Region, lived: f64) -> Option<Figure<'_>> {
        let (from, to, share) = along(&self.colors, lived);
        let tint = from.mix(to, share);
        let Some(sprite) = &self.sprite else {
            let radii = [if self.is_round { area.width / 2.0 } else { 0.0 }; 2];
            let (border_width, border_color) = (0.0, Color::CLEAR);
            return Some(Figure::Shape { area, radii, fill: tint, border_width, border_color });
        };
        let count =
            if self.frames.is_empty() { sprite.frame_count() as usize } else { self.frames.len() };
        let turn = ((lived * count as f64) as usize).min(count - 1);
        let source = sprite.frame(self.frames.get(turn).copied().unwrap_or(turn as f64))?;
        Some(Figure::Sprite {
            area,
            picture: &sprite.picture,
            source,
            flips: Flips::default(),
            tint,
        })
    }
}

/// The two of some evenly spaced stops that a share from 0 to 1 lies between, and how far it is between them.
fn along<T: Copy>(stops: &[T], share: f64) -> (T, T, f64) {
    let last = stops.len() - 1;
    let exact = share * last as f64;
    let before = (exact as usize).min(last);
    (stops[before], stops[last.min(before + 1)], exact - before as f64)
}
