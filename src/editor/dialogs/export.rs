//! Every export format, with a preview.

use std::sync::Arc;

use eframe::egui::{Frame, Label, RichText, ScrollArea, Ui, vec2};

use crate::editor::canvas::thumbnail;
use crate::editor::intent::{Cx, Intent, Purpose};
use crate::editor::kit::task::{Task, finished};
use crate::editor::kit::widgets::{Icon, flat, from_right, heading, hint, outlined, primary, prose, row, section};
use crate::editor::session::Subject;
use crate::formats::export::{Format, export};
use crate::layout::{Scene, View};
use crate::world::Index;

const PREVIEW_BYTES: usize = 6_000;
const HEIGHT: f32 = 400.0;

struct Exported {
    bytes: Arc<Vec<u8>>,
    /// For a format that is a picture.
    scene: Option<Scene>,
}

pub struct Export {
    subject: Subject,
    format: Format,
    task: Option<Task<Exported>>,
    exported: Option<Result<Exported, String>>,
}

impl Export {
    pub fn new(subject: Subject) -> Self {
        Self { subject, format: Format::Markdown, task: None, exported: None }
    }

    pub fn is_busy(&self) -> bool {
        self.exported.is_none()
    }

    fn refresh(&mut self, ui: &Ui) {
        self.exported = finished(&mut self.task).or(self.exported.take());
        if self.exported.is_none() && self.task.is_none() {
            let (Subject { world, outcome }, format) = (self.subject.clone(), self.format);
            self.task = Some(Task::spawn(ui.ctx(), move |_| {
                let (index, view) = (Index::new(&world), View { canvas: outcome.canvas.as_ref(), ..View::default() });
                let scene = matches!(format, Format::Png | Format::Svg | Format::Html)
                    .then(|| Scene::new(&index, &outcome.plot, view));
                Some(Exported { bytes: Arc::new(export(&index, &outcome, format)), scene })
            }));
        }
    }

    fn formats(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        for audience in ["People", "Writers", "Engines", "Planners"] {
            section(ui, &format!("For {audience}"));
            for &format in Format::ALL.iter().filter(|format| format.audience() == audience) {
                if row(ui, format == self.format, None, format.label(), "").clicked() {
                    (self.format, self.task, self.exported) = (format, None, None);
                    ui.request_repaint();
                }
            }
        }
    }

    fn preview(&self, ui: &mut Ui, cx: &Cx) {
        ui.set_min_size(vec2(ui.available_width(), HEIGHT));
        match &self.exported {
            Some(Ok(Exported { scene: Some(scene), .. })) => {
                thumbnail(ui.painter(), ui.min_rect(), scene, &[], &cx.colours);
            }
            Some(Ok(Exported { bytes, .. })) => {
                let start = String::from_utf8_lossy(&bytes[..bytes.len().min(PREVIEW_BYTES)])
                    + if bytes.len() > PREVIEW_BYTES { "\n…" } else { "" };
                ScrollArea::both()
                    .max_height(HEIGHT)
                    .auto_shrink(false)
                    .show(ui, |ui| ui.add(Label::new(RichText::new(start).monospace()).extend().selectable(true)));
            }
            Some(Err(why)) => drop(prose(ui, why.as_str())),
            None => drop(ui.spinner()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.refresh(ui);
        heading(ui, &format!("Export “{}”", self.subject.outcome.name));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(200.0);
                ScrollArea::vertical()
                    .id_salt("formats")
                    .min_scrolled_height(HEIGHT + 100.0)
                    .max_height(HEIGHT + 100.0)
                    .show(ui, |ui| self.formats(ui));
            });
            ui.vertical(|ui| {
                hint(ui, self.format.purpose());
                Frame::new()
                    .fill(cx.colours.canvas)
                    .corner_radius(6)
                    .inner_margin(8)
                    .show(ui, |ui| self.preview(ui, cx));
                ui.add_space(8.0);
                from_right(ui, |ui| {
                    let bytes = self
                        .exported
                        .as_ref()
                        .and_then(|exported| exported.as_ref().ok())
                        .map(|exported| exported.bytes.clone());
                    let file_name = format!("{}.{}", self.subject.outcome.name, self.format.extension());
                    if primary(ui, Icon::Save, "Save to a file…").clicked() {
                        cx.intents.extend(
                            bytes.clone().map(|bytes| Intent::AskForPath(Purpose::Export { bytes, file_name })),
                        );
                    }
                    if let Some(bytes) =
                        bytes.filter(|_| self.format != Format::Png && flat(ui, Icon::Copy, "Copy").clicked())
                    {
                        ui.ctx().copy_text(String::from_utf8_lossy(&bytes).into_owned());
                        cx.ask(Intent::Notice("Copied.".to_owned()));
                    }
                    if outlined(ui, "Close").clicked() {
                        ui.close();
                    }
                });
            });
        });
    }
}
