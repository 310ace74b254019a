//! Changes to the world that the session's own state has to follow.

use std::sync::Arc;

use super::{Session, Source, Tab};
use crate::world::{Index, Item, Kind, Name, Profile, World, listed};

impl Session {
    pub fn rename(&mut self, item: &Item, name: &Name) {
        let mut world = World::clone(&self.document.world);
        if item.kind == Kind::Gadget {
            world.rename_gadget(&item.name, name)
        } else {
            world.rename(item, name)
        }
        let is_it = |other: &&mut Item| {
            other.name == item.name
                && (other.kind == item.kind || (other.kind, item.kind) == (Kind::Frame, Kind::Gadget))
        };
        let mentions = self.sheets.iter_mut().flat_map(|sheet| sheet.trail.iter_mut().chain([&mut sheet.item]));
        mentions.chain(&mut self.inspected).filter(is_it).for_each(|other| other.name.clone_from(name));
        self.requirements = Profile::default();
        self.document.commit(world, None);
    }

    /// Makes the chosen result part of the world, as one undo step. Returns what to tell the author.
    pub fn accept(&mut self, name: &Name) -> Option<String> {
        let review = self.review.as_ref().filter(|review| Arc::ptr_eq(&review.base, &self.document.world))?;
        let proposal = review.proposal()?;
        let (mut world, kept) = match &proposal.source {
            Source::Storyline(_, true) => (World::clone(&proposal.subject.world), Kind::Storyline),
            Source::Storyline(..) => (World::clone(&review.base), Kind::Storyline),
            _ => (World::clone(&review.base), Kind::Gadget),
        };
        let item = match &proposal.source {
            Source::Gadget(candidate) => Item::new(kept, candidate.keep(&mut world)),
            Source::Storyline(adapted, _) => {
                adapted.keep(&mut world, name);
                Item::new(kept, name.clone())
            }
            Source::Attempt(_) | Source::Record => return None,
        };
        let (index, known) = (Index::new(&world), &self.document.world.facts);
        let news = listed(world.facts.iter().filter(|fact| !known.contains(fact)).map(|fact| index.clause(fact)));
        let news = if news.is_empty() {
            news
        } else {
            format!(" At the world's start, {news} now. Change that if it is to be found later.")
        };
        self.document.commit(world, None);
        self.open(&item);
        (self.review, self.requirements, self.tab) = (None, Profile::default(), Tab::Story);
        Some(format!("Kept as the {} “{}”.{news}", item.kind.noun(), item.name))
    }
}
