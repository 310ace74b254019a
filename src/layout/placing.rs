//! Finds a place for a step that the author has just added.

use super::{Point, Scene, View};
use crate::world::{Index, Item, Name, World};

/// Puts a step with its top left corner at a place, or as near below it as is free. What is inside it is laid out.
pub fn make_room(world: &mut World, canvas: &Item, id: &Name, corner: Point) {
    let index = Index::new(world);
    let Some((_, whole)) = index.whole_plot(canvas) else { return };
    let family = whole.with_descendants([id.clone()]);
    let (mut own, mut others) = (whole.clone(), whole);
    own.remove_steps(|other| !family.contains(other));
    others.remove_steps(|other| family.contains(other));
    let (new, old) = (
        Scene::new(&index, &own, View::default()),
        Scene::new(&index, &others, View { canvas: Some(canvas), ..View::default() }),
    );
    let Some(from) = new.card_of(id).map(|at| new.cards[at].rect) else { return };
    let mut to = from.placed(Point::new((corner.x / 16.0).round() * 16.0, (corner.y / 16.0).round() * 16.0));
    let is_in_the_way = |card: &&super::Card| {
        others.step(&card.id).is_some()
            || world.positions.iter().any(|position| position.0 == *canvas && position.1 == card.id)
    };
    while let Some(card) = old.cards.iter().find(|card| is_in_the_way(card) && card.rect.overlaps(to.grown(8.0))) {
        to = to.placed(Point::new(to.min.x, card.rect.max.y + 48.0));
    }
    for card in new.cards.iter().filter(|card| family.contains(&card.id) && card.kind != super::CardKind::Box) {
        world.place(
            canvas,
            &card.id,
            (card.rect.min.x - from.min.x + to.min.x) as i32,
            (card.rect.min.y - from.min.y + to.min.y) as i32,
        );
    }
}
