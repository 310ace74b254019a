//! How alike any two concepts are, and the paths behind the score.

use eframe::egui::{ProgressBar, RichText, ScrollArea, Ui};

use super::close_button;
use crate::analogy::{Network, Similarity};
use crate::editor::forms::{pick, spokes};
use crate::editor::intent::Cx;
use crate::editor::kit::widgets::{heading, hint, prose, section};
use crate::world::{Index, Name, World, capitalised, words};

pub struct Explorer {
    /// The author's types, with the library's.
    world: Box<World>,
    pair: [Name; 2],
    found: Option<(Similarity, Vec<(Name, Name)>)>,
}

impl Explorer {
    pub fn new(world: &World, pair: Option<(Name, Name)>) -> Self {
        let world =
            if pair.is_some() { world.clone() } else { crate::gadget::borrow(world, crate::samples::library()) };
        let mut described =
            world.types.iter().filter(|kind| !kind.person && !kind.attributes.is_empty()).map(|kind| kind.name.clone());
        let pair = pair.map_or_else(|| [(); 2].map(|()| described.next().unwrap_or_default()), Into::into);
        Self { world: Box::new(World { types: world.types, ..World::default() }), pair, found: None }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        heading(ui, "Analogy explorer");
        let (similarity, mapping) = self.found.take().unwrap_or_else(|| {
            let mut network = Network::new(&Index::new(&self.world));
            (network.explain(&self.pair[0], &self.pair[1]), network.mapping(&self.pair[0], &self.pair[1]))
        });
        let before = self.pair.clone();
        ui.columns(2, |uis| {
            for (side, (ui, name)) in uis.iter_mut().zip(["First concept", "Second concept"]).enumerate() {
                let picked =
                    pick(ui, name, &before[side], || self.world.types.iter().map(|kind| kind.name.clone()).collect());
                let arcs = similarity
                    .bridges
                    .iter()
                    .take(8)
                    .map(|bridge| (bridge.label.clone(), [&bridge.from, &bridge.to][side].clone()));
                let clicked = spokes(ui, &before[side], &arcs.collect::<Vec<_>>())
                    .filter(|name| self.world.type_named(name).is_some());
                picked.or(clicked).into_iter().for_each(|name| self.pair[side] = name);
            }
        });
        ui.add_space(4.0);
        prose(
            ui,
            RichText::new(format!("{:.0}% alike: {}.", similarity.score * 100.0, similarity.evidence))
                .color(cx.colours.strong),
        );
        section(ui, "The paths that meet, strongest first");
        ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
            for bridge in &similarity.bridges {
                ui.horizontal(|ui| {
                    ui.add(
                        ProgressBar::new(bridge.strength.min(1.0))
                            .desired_width(64.0)
                            .desired_height(6.0)
                            .fill(cx.colours.analogy),
                    )
                    .accessible_name("Strength");
                    ui.label(capitalised(&bridge.text));
                });
            }
        });
        if mapping.len() > 1 {
            hint(
                ui,
                &format!(
                    "It maps {}.",
                    crate::world::listed(mapping.iter().take(6).map(|(from, to)| format!(
                        "{} to {}",
                        words(from),
                        words(to)
                    )))
                ),
            );
        }
        self.found = (self.pair == before).then_some((similarity, mapping));
        if self.found.is_none() {
            ui.request_repaint();
        }
        close_button(ui);
    }
}
