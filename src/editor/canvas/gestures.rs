//! What the pointer does on the canvas. One gesture is under way at a time.

use eframe::egui::{self, Key, MouseWheelUnit, PointerButton, Pos2, Response, Ui, Vec2};

use super::{Canvas, Event, Grip, Mark, Rules};
use crate::layout::{Card, CardKind, Point, Rect};

const GRID: f32 = 16.0;
/// How near a pin or a wire the pointer must be, in pixels.
const REACH: f32 = 9.0;
/// Further out than this, cards show no pins.
pub const PINS_ZOOM: f32 = 0.35;

#[derive(Clone, Default)]
pub enum Gesture {
    #[default]
    Idle,
    Pan,
    Move {
        grabbed: Point,
        corners: Vec<(usize, Point)>,
    },
    Marquee(Point),
    Wire(Grip),
}

fn contains(rect: Rect, point: Point) -> bool {
    rect.overlaps(Rect::at(point, 0.01, 0.01))
}

pub fn fold_button(card: &Card) -> Rect {
    Rect::at(Point::new(card.rect.max.x - 30.0, card.rect.min.y + 7.0), 22.0, 22.0)
}

impl Grip {
    pub fn all_of(at: usize, card: &Card) -> impl Iterator<Item = Self> + use<> {
        let side = |is_outlet, count: usize, has_own: bool| {
            (0..count).map(Some).chain(has_own.then_some(None)).map(move |pin| Self { card: at, is_outlet, pin })
        };
        let is_wired = card.kind != CardKind::Note;
        side(false, card.needs.len(), is_wired && card.kind != CardKind::Start).chain(side(
            true,
            card.gives.len(),
            is_wired && card.kind != CardKind::Ending,
        ))
    }

    pub fn point(self, cards: &[Card]) -> Point {
        if self.is_outlet { cards[self.card].outlet(self.pin) } else { cards[self.card].inlet(self.pin) }
    }

    /// The two ends of a wire that is held here and let go at `other`: the outlet first.
    pub fn paired(self, other: Self) -> (Self, Self) {
        if self.is_outlet { (self, other) } else { (other, self) }
    }
}

impl Canvas {
    fn shown_cards(&self) -> impl DoubleEndedIterator<Item = (usize, &Card)> {
        self.scene.cards.iter().enumerate().filter(|(at, _)| self.marks[*at] != Mark::Hidden)
    }

    /// A box is held by its heading, so that a drag inside it selects.
    pub(super) fn card_at(&self, point: Point) -> Option<usize> {
        let solid = |card: &Card| {
            if card.kind == CardKind::Box {
                Rect::at(card.rect.min, card.rect.width(), card.own_height())
            } else {
                card.rect
            }
        };
        let under = self.shown_cards().filter(|(_, card)| contains(solid(card), point));
        under.max_by_key(|(_, card)| card.kind != CardKind::Box).map(|(at, _)| at)
    }

    pub(super) fn grip_at(&self, point: Point) -> Option<Grip> {
        let reach = (REACH / self.camera.zoom).min(14.0);
        let near = self
            .shown_cards()
            .filter(|(_, card)| self.camera.zoom >= PINS_ZOOM && contains(card.rect.grown(reach), point));
        let grips = near
            .flat_map(|(at, card)| Grip::all_of(at, card))
            .map(|grip| (grip.point(&self.scene.cards).distance(point), grip));
        grips.filter(|(distance, _)| *distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
    }

    fn wire_at(&self, point: Point) -> Option<usize> {
        let (cards, position) = (&self.scene.cards, self.camera.to_screen(point));
        let is_near = |piece: &[Point]| {
            let (a, b) = (self.camera.to_screen(piece[0]), self.camera.to_screen(piece[1]));
            let along = ((position - a).dot(b - a) / (b - a).length_sq().max(0.01)).clamp(0.0, 1.0);
            a.lerp(b, along).distance(position) < REACH / 1.5
        };
        self.scene.wires.iter().position(|wire| {
            let may_be = self.is_drawn(wire) && contains(wire.extent(cards).grown(REACH / self.camera.zoom), point);
            may_be
                && if wire.is_far {
                    wire.stubs(cards).iter().any(|stub| is_near(stub))
                } else {
                    wire.path(cards, 16).windows(2).any(is_near)
                }
        })
    }

    /// Where a held wire would land: on a pin of the other side, or on a card.
    pub(super) fn landing(&self, held: Grip, point: Point) -> Option<Grip> {
        let on_card = |card: usize| Grip { card, is_outlet: !held.is_outlet, pin: None };
        let on_pin =
            self.grip_at(point).map(|grip| if grip.is_outlet == held.is_outlet { on_card(grip.card) } else { grip });
        on_pin.or(self.card_at(point).map(on_card))
    }

    fn click(&mut self, point: Point, adds: bool) {
        match self.card_at(point).map(|at| self.scene.cards[at].id.clone()) {
            Some(id) if adds && self.selection.contains(&id) => drop(self.selection.shift_remove(&id)),
            Some(id) if adds => drop(self.selection.insert(id)),
            Some(id) => self.select([id]),
            None if adds => {}
            None => {
                self.select([]);
                self.selected_wire = self.wire_at(point).map(|at| self.scene.wires[at].kind.clone());
            }
        }
    }

    fn look_around(&mut self, ui: &Ui, position: Pos2) {
        let (mut factor, mut pan) = (1.0, Vec2::ZERO);
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Zoom(pinch) => factor *= pinch,
                // A trackpad pans, and a wheel zooms.
                egui::Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } if modifiers.command => {
                    factor *= (delta.y / 200.0).exp()
                }
                egui::Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => pan += delta,
                egui::Event::MouseWheel { delta, modifiers, .. } if modifiers.shift || delta.y == 0.0 => {
                    pan.x += 60.0 * (delta.x + delta.y)
                }
                egui::Event::MouseWheel { delta, .. } => factor *= 2f32.powf(delta.y.clamp(-1.0, 1.0) / 6.0),
                _ => {}
            }
        }
        if factor != 1.0 || pan != Vec2::ZERO {
            self.camera.zoom_about(position, factor);
            self.camera.pan(pan);
        }
    }

    fn begin(&mut self, ui: &Ui, response: &Response, point: Point, rules: Rules) -> Gesture {
        let (adds, is_space_down) =
            ui.input(|input| (input.modifiers.shift || input.modifiers.command, input.key_down(Key::Space)));
        if !rules.is_editable || is_space_down || !response.dragged_by(PointerButton::Primary) {
            return Gesture::Pan;
        } else if let Some(grip) = self.grip_at(point) {
            return Gesture::Wire(grip);
        }
        self.camera.is_fitting = false;
        let card = self.card_at(point).map(|at| self.scene.cards[at].id.clone());
        if !card.as_ref().is_some_and(|id| self.selection.contains(id)) {
            self.click(point, adds);
        }
        if card.is_none() {
            return Gesture::Marquee(point);
        }
        // The wires of the cards that move no longer pass where their lanes are.
        let moving = self.selected_leaves();
        let is_moving = |card: usize| moving.binary_search(&card).is_ok();
        let wires = self.scene.wires.iter_mut().filter(|wire| is_moving(wire.from) || is_moving(wire.to));
        wires.for_each(|wire| wire.lane = None);
        let corners = moving.iter().map(|&at| (at, self.scene.cards[at].rect.min)).collect();
        Gesture::Move { grabbed: point, corners }
    }

    fn shift(&mut self, corners: &[(usize, Point)], by: Point) {
        for &(at, corner) in corners {
            self.scene.cards[at].rect = self.scene.cards[at].rect.placed(corner.moved(by));
        }
        if corners.iter().any(|(at, _)| self.scene.cards[*at].parent.is_some()) {
            self.scene.fit_boxes();
        }
    }

    fn finish(&mut self, gesture: Gesture, point: Point, is_alt_down: bool) -> Option<Event> {
        let cards = &self.scene.cards;
        match gesture {
            Gesture::Move { corners, .. } => {
                Some(Event::Moved(corners.iter().map(|&(at, _)| (cards[at].id.clone(), cards[at].rect.min)).collect()))
            }
            Gesture::Marquee(start) => {
                let area = Rect::at(start, 0.0, 0.0).union(Rect::at(point, 0.0, 0.0));
                let is_caught = |card: &Card| {
                    if card.kind == CardKind::Box { area.union(card.rect) == area } else { area.overlaps(card.rect) }
                };
                self.selection.extend(cards.iter().filter(|card| is_caught(card)).map(|card| card.id.clone()));
                self.selected_wire = None;
                None
            }
            Gesture::Wire(held) => match self.landing(held, point).map(|other| held.paired(other)) {
                Some((from, to)) => {
                    (from.card != to.card).then_some(Event::Wired { from, to, is_closure: is_alt_down })
                }
                None => Some(Event::DroppedWire(held, point)),
            },
            Gesture::Idle | Gesture::Pan => None,
        }
    }

    pub(super) fn handle(&mut self, ui: &Ui, response: &Response, rules: Rules) -> Option<Event> {
        let position = response.interact_pointer_pos().or(response.hover_pos())?;
        self.look_around(ui, position);
        let (point, modifiers) = (self.camera.to_scene(position), ui.input(|input| input.modifiers));
        self.pointer = Some(point);
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if response.drag_started() {
            let origin =
                ui.input(|input| input.pointer.press_origin()).map_or(point, |origin| self.camera.to_scene(origin));
            self.gesture = self.begin(ui, response, origin, rules);
        }
        let is_aborted = ui.input(|input| input.key_pressed(Key::Escape));
        match std::mem::take(&mut self.gesture) {
            Gesture::Move { corners, .. } if is_aborted => self.shift(&corners, Point::default()),
            Gesture::Idle => {}
            _ if is_aborted => {}
            gesture => {
                if let Gesture::Move { grabbed, corners } = &gesture {
                    let lead = corners.first().map_or(*grabbed, |(_, corner)| *corner);
                    let snapped = |value: f32| {
                        if rules.snaps && !modifiers.alt { (value / GRID).round() * GRID } else { value.round() }
                    };
                    self.shift(
                        corners,
                        Point::new(
                            snapped(lead.x + point.x - grabbed.x) - lead.x,
                            snapped(lead.y + point.y - grabbed.y) - lead.y,
                        ),
                    );
                } else if matches!(gesture, Gesture::Pan) {
                    self.camera.pan(response.drag_delta());
                }
                if !response.dragged() {
                    return self.finish(gesture, point, modifiers.alt);
                }
                self.gesture = gesture;
            }
        }
        let card = || self.card_at(point);
        if response.clicked()
            && rules.is_editable
            && card()
                .is_some_and(|at| self.scene.cards[at].is_box() && contains(fold_button(&self.scene.cards[at]), point))
        {
            return card().map(Event::ToggledFold);
        } else if response.double_clicked() {
            return Some(Event::DoubleClicked(card(), point));
        } else if response.clicked()
            || response.secondary_clicked()
                && !card().is_some_and(|at| self.selection.contains(&self.scene.cards[at].id))
        {
            self.click(point, modifiers.shift || modifiers.command);
        }
        None
    }
}
