//! The lines between cards, routed round the cards that lie between.

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Grid;
use super::{Card, CardKind, Pin, Point, Rect, Scene};
use crate::world::{Link, Name, Plot};

/// A wire longer than this would only clutter the picture, so just its two ends show until it is selected.
const LONGEST: Point = Point::new(2600.0, 1100.0);
/// In a long story, it takes less.
const LONGEST_IN_A_CROWD: Point = Point::new(1100.0, 800.0);
const CROWD: usize = 40;
const STUB: f32 = 20.0;
const TRACK: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub enum WireKind {
    Causal(Link),
    Temporal(Name, Name),
    /// The step that closes another.
    Closure(Name),
    Projection,
}

#[derive(Clone, Debug)]
pub struct Wire {
    pub kind: WireKind,
    pub from: usize,
    pub to: usize,
    pub effect: Option<usize>,
    pub need: Option<usize>,
    /// The height at which it passes the cards between its ends.
    pub lane: Option<f32>,
    /// Which of several wires side by side it is.
    pub track: u8,
    pub is_far: bool,
    pub is_present: bool,
}

fn is_inside(cards: &[Card], card: usize, ancestor: usize) -> bool {
    std::iter::successors(cards[card].parent, |&parent| cards[parent].parent).any(|parent| parent == ancestor)
}

fn curve(from: Point, pull_from: Point, pull_to: Point, to: Point, pieces: usize) -> impl Iterator<Item = Point> {
    (0..=pieces).map(move |piece| {
        let share = piece as f32 / pieces as f32;
        let (a, b, c) = (from.towards(pull_from, share), pull_from.towards(pull_to, share), pull_to.towards(to, share));
        a.towards(b, share).towards(b.towards(c, share), share)
    })
}

impl Wire {
    fn new(kind: WireKind, from: usize, to: usize) -> Self {
        Self { kind, from, to, effect: None, need: None, lane: None, track: 0, is_far: false, is_present: true }
    }

    pub(super) fn projection(from: usize, to: usize) -> Self {
        Self::new(WireKind::Projection, from, to)
    }

    /// Links from the start show as a mark on the pin, until one of their cards is selected.
    pub fn is_from_start(&self, cards: &[Card]) -> bool {
        cards[self.from].kind == CardKind::Start
    }

    pub fn ends(&self, cards: &[Card]) -> (Point, Point) {
        let (from, to) = (&cards[self.from], &cards[self.to]);
        match self.kind {
            WireKind::Projection => {
                (Point::new(from.rect.min.x + 60.0, from.rect.max.y), Point::new(to.rect.min.x + 60.0, to.rect.min.y))
            }
            _ if to.kind == CardKind::Box && is_inside(cards, self.from, self.to) => {
                (from.outlet(self.effect), to.outlet(self.need))
            }
            _ if from.kind == CardKind::Box && is_inside(cards, self.to, self.from) => {
                (from.inlet(self.effect), to.inlet(self.need))
            }
            _ => (from.outlet(self.effect), to.inlet(self.need)),
        }
    }

    /// A rectangle that holds all of it.
    pub fn extent(&self, cards: &[Card]) -> Rect {
        let mut extent = cards[self.from].rect.union(cards[self.to].rect);
        extent.max.y = extent.max.y.max(self.lane.unwrap_or(f32::MIN));
        extent.grown(40.0)
    }

    /// A smooth line from an effect to a need.
    pub fn direct(from: Point, to: Point, pieces: usize) -> Vec<Point> {
        let pull = ((to.x - from.x).abs() / 2.0).clamp(28.0, 160.0);
        curve(from, Point::new(from.x + pull, from.y), Point::new(to.x - pull, to.y), to, pieces).collect()
    }

    /// The whole line. `pieces` is how finely to draw a curve.
    pub fn path(&self, cards: &[Card], pieces: usize) -> Vec<Point> {
        let (from, to) = self.ends(cards);
        let side = 12.0 + TRACK * f32::from(self.track % 4);
        let corners = match self.lane {
            _ if self.kind == WireKind::Projection => {
                let pull = (to.y - from.y) / 2.0;
                return curve(from, Point::new(from.x, from.y + pull), Point::new(to.x, to.y - pull), to, pieces)
                    .collect();
            }
            _ if to.x == cards[self.to].rect.max.x => vec![
                from,
                Point::new(from.x + 9.0, from.y),
                Point::new(from.x + 9.0, to.y + 12.0),
                Point::new(to.x, to.y + 12.0),
                to,
            ],
            Some(y) => [
                (from.x, from.y),
                (from.x + side, from.y),
                (from.x + side, y),
                (to.x - side, y),
                (to.x - side, to.y),
                (to.x, to.y),
            ]
            .map(|(x, y)| Point::new(x, y))
            .to_vec(),
            None => return Self::direct(from, to, pieces),
        };
        let rounded = corners.windows(3).flat_map(|bend| {
            let near = |other: Point| bend[1].towards(other, (9.0 / bend[1].distance(other).max(0.1)).min(0.5));
            curve(
                near(bend[0]),
                near(bend[0]).towards(bend[1], 0.55),
                near(bend[2]).towards(bend[1], 0.55),
                near(bend[2]),
                pieces.div_ceil(4),
            )
        });
        [from].into_iter().chain(rounded).chain([to]).collect()
    }

    /// The two short ends that stand for a far wire.
    pub fn stubs(&self, cards: &[Card]) -> [[Point; 2]; 2] {
        let (from, to) = self.ends(cards);
        [[from, Point::new(from.x + STUB, from.y)], [to, Point::new(to.x - STUB, to.y)]]
    }
}

impl Scene {
    pub(super) fn make_wires(&mut self, plot: &Plot, passing: &[Link]) {
        let ends = |from: &Name, to: &Name| self.card_of(from).zip(self.card_of(to)).filter(|(from, to)| from != to);
        let mut wires = Vec::new();
        for link in plot.links.iter().chain(passing) {
            let Some((from, to)) = ends(&link.from, &link.to) else { continue };
            let find = |pins: &[Pin]| pins.iter().position(|pin| pin.condition == link.condition);
            let (giver, needer) = (&self.cards[from], &self.cards[to]);
            let effect = find(if is_inside(&self.cards, to, from) { &giver.needs } else { &giver.gives });
            let need = find(if is_inside(&self.cards, from, to) { &needer.gives } else { &needer.needs });
            // An effect that is handed up from another piece of a box needs no wire.
            if need.is_none() && needer.kind == CardKind::Box && find(&needer.gives).is_some() {
                continue;
            }
            wires.push(Wire { effect, need, ..Wire::new(WireKind::Causal(link.clone()), from, to) });
        }
        let mut joined: FxHashSet<(usize, usize)> = wires.iter().map(|wire| (wire.from, wire.to)).collect();
        for step in &plot.steps {
            let closed = step.closes.as_ref().and_then(|closed| ends(closed, &step.id));
            wires.extend(closed.map(|(from, to)| Wire::new(WireKind::Closure(step.id.clone()), from, to)));
        }
        for order in &plot.orderings {
            // An ordering that runs beside a causal link tells the eye nothing more.
            let ends = ends(&order.before, &order.after).filter(|ends| joined.insert(*ends));
            wires.extend(
                ends.map(|(from, to)| {
                    Wire::new(WireKind::Temporal(order.before.clone(), order.after.clone()), from, to)
                }),
            );
        }
        self.wires = wires;
        self.route();
    }

    fn route(&mut self) {
        let longest = if self.cards.len() > CROWD { LONGEST_IN_A_CROWD } else { LONGEST };
        let mut solid = Grid::default();
        for card in &self.cards {
            let title = Rect::at(card.rect.min, super::CARD_WIDTH * 0.8, card.heading_height());
            if card.kind == CardKind::Box && !card.gives.is_empty() {
                let first = card.outlet(Some(0)).moved(Point::new(-super::CARD_WIDTH, -8.0));
                solid.insert(Rect {
                    min: first,
                    max: card.outlet(Some(card.gives.len() - 1)).moved(Point::new(-14.0, 4.0)),
                });
            }
            solid.insert(if card.kind == CardKind::Box { title.grown(-8.0) } else { card.rect.grown(4.0) });
        }
        let mut tracks = FxHashMap::<i32, Vec<(f32, f32)>>::default();
        for wire in self.wires.iter_mut().filter(|wire| !wire.is_from_start(&self.cards)) {
            let (from, to) = wire.ends(&self.cards);
            wire.is_far = (from.x - to.x).abs() > longest.x || (from.y - to.y).abs() > longest.y;
            let (left, right) = (from.x.min(to.x), from.x.max(to.x));
            let band = |top: f32, bottom: f32| Rect {
                min: Point::new(left + 8.0, top - 3.0),
                max: Point::new(right - 8.0, bottom + 3.0),
            };
            let goes_back = to.x < from.x + 16.0;
            if wire.is_far || !goes_back && solid.overlapping(band(from.y.min(to.y), from.y.max(to.y))).next().is_none()
            {
                continue;
            }
            let outermost =
                std::iter::successors(Some(wire.from), |&card| self.cards[card].parent).last().unwrap_or(wire.from);
            let mut y = if goes_back && to.y > from.y {
                self.cards[outermost].rect.max.y.min(to.y) + 14.0
            } else {
                from.y.min(to.y)
            };
            loop {
                if let Some(card) = solid.overlapping(band(y, y)).next() {
                    y = card.max.y + 8.0;
                    continue;
                }
                let taken = tracks.entry((y / TRACK).round() as i32).or_default();
                if wire.track > 10 || taken.iter().all(|&(start, end)| end < left || right < start) {
                    taken.push((left, right));
                    break;
                }
                (y, wire.track) = (y + TRACK, wire.track + 1);
            }
            wire.lane = Some(y);
            self.bounds = self.bounds.union(band(y, y).grown(8.0));
        }
    }
}
