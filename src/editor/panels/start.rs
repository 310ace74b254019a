//! The start screen: samples, new worlds, recent files and rescued work.

use std::path::PathBuf;

use eframe::egui::{
    self, Align2, CentralPanel, FontId, Frame, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, vec2,
};

use crate::editor::canvas::thumbnail;
use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Destination, Intent};
use crate::editor::kit::theme;
use crate::editor::kit::widgets::{
    Icon, callout, flat, from_right, glyph, hint, outlined, primary, prose, rest, row, section,
};
use crate::layout::{Scene, View};
use crate::samples::{self, Sample};
use crate::store::Rescued;
use crate::world::Index;

const WIDTH: f32 = 1040.0;

/// Each sample's largest drawing.
#[derive(Default)]
pub struct Gallery(Vec<Scene>);

fn picture(sample: &Sample) -> Scene {
    let world = sample.world();
    let index = Index::new(&world);
    let plots = world.canvases().into_iter().filter_map(|canvas| index.whole_plot(&canvas));
    plots
        .max_by_key(|(_, plot)| plot.steps.len())
        .map(|(_, plot)| Scene::new(&index, &plot, View::default()))
        .unwrap_or_default()
}

fn tile(ui: &mut Ui, cx: &Cx, sample: &Sample, scene: Option<&Scene>, width: f32) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 204.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, sample.title));
    let (colours, painter) = (&cx.colours, ui.painter());
    let rim = if response.hovered() || response.has_focus() { colours.accent } else { colours.border };
    painter.rect(rect, 10, colours.card, Stroke::new(1.0, rim), StrokeKind::Inside);
    let frame = Rect::from_min_size(rect.min, vec2(width, 120.0)).shrink(6.0);
    painter.rect_filled(frame, 6, colours.canvas);
    scene.map(|scene| thumbnail(painter, frame, scene, &[], colours));
    painter.text(rect.min + vec2(12.0, 126.0), Align2::LEFT_TOP, sample.title, theme::bold(14.0), colours.strong);
    painter.galley(
        rect.min + vec2(12.0, 148.0),
        painter.layout(sample.blurb.to_owned(), FontId::proportional(12.0), colours.muted, width - 24.0),
        colours.muted,
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn offer_rescue(ui: &mut Ui, cx: &mut Cx, rescued: &mut Vec<Rescued>) {
    let mut discarded = None;
    for (at, work) in rescued.iter().enumerate() {
        let name =
            work.origin.as_ref().map_or(format!("“{}”", work.world.title), |file| file.path.display().to_string());
        callout(ui, cx.colours.warning, |ui| {
            from_right(ui, |ui| {
                discarded = discarded.or(outlined(ui, "Discard it").clicked().then_some(at));
                cx.intents.extend(outlined(ui, "Recover").clicked().then_some(Intent::GoTo(Destination::Rescued(at))));
                rest(ui, |ui| {
                    prose(ui, format!("Questwright stopped before your work on {name} was saved. It was kept."))
                });
            });
        });
    }
    discarded.into_iter().for_each(|at| rescued.remove(at).autosave.discard());
}

pub fn show(ui: &mut Ui, cx: &mut Cx, gallery: &mut Gallery, recent: &[PathBuf], rescued: &mut Vec<Rescued>) {
    // One picture a frame, so that the window is there at once.
    if let Some(sample) = samples::ALL.get(gallery.0.len()) {
        gallery.0.push(picture(sample));
        ui.request_repaint();
    }
    let margin = ((ui.available_width() - WIDTH) / 2.0).max(24.0);
    CentralPanel::no_frame().frame(Frame::new().fill(cx.colours.canvas)).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let column = ui.max_rect().shrink2(vec2(margin, 0.0));
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                ui.add_space(48.0);
                ui.label(RichText::new("Questwright").font(theme::bold(32.0)).color(cx.colours.strong));
                ui.label(
                    RichText::new(
                        "Draw quests. Invent gadgets. Adapt a storyline to any player, and see why each step is there.",
                    )
                    .size(15.0)
                    .weak(),
                );
                ui.add_space(16.0);
                offer_rescue(ui, cx, rescued);
                ui.horizontal_wrapped(|ui| {
                    let ways = [
                        (Command::Tour, Icon::Compass),
                        (Command::NewWithVerbs, Icon::FilePlus),
                        (Command::New, Icon::File),
                        (Command::Open, Icon::FolderOpen),
                    ];
                    for (command, icon) in ways {
                        let button = if command == Command::Tour { primary } else { flat };
                        cx.intents.extend(button(ui, icon, command.label()).clicked().then_some(Intent::Run(command)));
                    }
                });
                ui.add_space(16.0);
                section(ui, "Samples");
                let width = (ui.available_width() + 8.0) / samples::ALL.len() as f32 - 8.0;
                ui.horizontal(|ui| {
                    for (at, _) in samples::ALL
                        .iter()
                        .enumerate()
                        .filter(|(at, sample)| tile(ui, cx, sample, gallery.0.get(*at), width))
                        .collect::<Vec<_>>()
                    {
                        cx.ask(Intent::GoTo(Destination::Sample(at)));
                    }
                });
                ui.add_space(16.0);
                section(ui, "Recent");
                if recent.is_empty() {
                    hint(ui, "Worlds that you open or save are listed here. You can also drop a file on this window.");
                }
                for path in recent {
                    let (name, folder) = (
                        path.file_name().unwrap_or_default().to_string_lossy(),
                        path.parent().unwrap_or(path).to_string_lossy(),
                    );
                    cx.intents.extend(
                        row(ui, false, Some(glyph(Icon::FileText)), &name, &folder)
                            .clicked()
                            .then(|| Intent::GoTo(Destination::File(path.clone()))),
                    );
                }
            });
        });
    });
}
