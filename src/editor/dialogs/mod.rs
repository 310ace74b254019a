//! What appears over the window until it is answered.

mod add_step;
mod explorer;
mod export;
mod help;
mod naming;
mod paths;
mod search;

use std::path::Path;

use eframe::egui::{Area, Color32, Context, Frame, Id, Label, Modal, Order, RichText, ScrollArea, Ui};

pub use add_step::AddStep;
pub use explorer::Explorer;
pub use export::Export;
pub use naming::Naming;
pub use search::Search;

use super::intent::{Cx, Destination, Intent, Purpose};
use super::kit::widgets::{Icon, from_right, glyph, heading, hint, outlined, primary, prose, row};
use super::session::Asked;
use super::{Editor, forms};
use crate::world::{Item, Kind, Name, Request, World};

pub enum Dialog {
    AddStep(AddStep),
    Search(Search),
    Name(Naming),
    Export(Export),
    Explorer(Explorer),
    Import(Box<paths::Import>),
    Path(Purpose, String),
    Unsaved(Destination),
    Uses {
        item: Item,
        uses: Vec<(Item, usize)>,
        is_deleting: bool,
    },
    /// About the words of a wish.
    Questions(Name),
    Report(&'static str, String),
    Shortcuts,
    Legend,
}

pub fn has_open_questions(world: &World, request: &Request) -> bool {
    let is_answered = |item: &Item| match item.kind {
        Kind::Type => world.type_named(&item.name).is_some_and(|kind| kind.like.is_some()),
        _ => world.predicate(&item.name).is_some_and(|fact| fact.like.is_some()),
    };
    !crate::gadget::questions(world, crate::samples::library(), request)
        .iter()
        .all(|question| is_answered(&question.item))
}

/// The closing row. Returns whether the main button was pressed, and closes the dialog on Cancel.
fn confirm(ui: &mut Ui, label: &str, is_enabled: bool) -> bool {
    ui.add_space(12.0);
    from_right(ui, |ui| {
        let is_pressed = ui.add_enabled_ui(is_enabled, |ui| primary(ui, Icon::Check, label)).inner.clicked();
        if outlined(ui, "Cancel").clicked() {
            ui.close();
        }
        is_pressed
    })
}

fn close_button(ui: &mut Ui) {
    ui.add_space(8.0);
    if from_right(ui, |ui| outlined(ui, "Close")).clicked() {
        ui.close();
    }
}

fn unsaved(ui: &mut Ui, cx: &mut Cx, editor: &Editor, destination: &Destination) {
    heading(ui, "Save your work first?");
    prose(
        ui,
        format!(
            "“{}” has changes that are not saved.",
            editor.session.as_ref().map(|session| session.document.name()).unwrap_or_default()
        ),
    );
    ui.add_space(12.0);
    from_right(ui, |ui| {
        cx.intents
            .extend(primary(ui, Icon::Check, "Save").clicked().then(|| Intent::SaveThen(Some(destination.clone()))));
        if outlined(ui, "Cancel").clicked() {
            ui.close();
        }
        cx.intents.extend(outlined(ui, "Discard changes").clicked().then(|| Intent::Leave(destination.clone())));
    });
}

fn uses(ui: &mut Ui, cx: &mut Cx, item: &Item, uses: &[(Item, usize)], is_deleting: bool) {
    heading(ui, &if is_deleting { format!("Delete “{}”?", item.name) } else { format!("What uses “{}”", item.name) });
    prose(
        ui,
        match (uses.is_empty(), is_deleting) {
            (true, _) => "Nothing uses it.",
            (false, true) => "These use it, and will have problems until you mend them:",
            (false, false) => "Click one to go there.",
        },
    );
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (user, count) in uses.iter().take(200) {
            let (icon, noun, _) = forms::kind_look(user.kind);
            let name = if user.name.is_empty() { "The world's start" } else { &user.name };
            cx.intents.extend(
                row(ui, false, Some(glyph(icon)), name, &format!("{noun}, {count}×"))
                    .clicked()
                    .then(|| Intent::Open(user.clone())),
            );
        }
    });
    if !is_deleting {
        close_button(ui);
    } else if confirm(ui, "Delete", true) {
        let item = item.clone();
        cx.edit(move |world| world.delete(&item));
    }
}

impl Dialog {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Export(export) if export.is_busy())
            || matches!(self, Self::Import(import) if import.is_busy())
    }

    /// Whether it has a use for a file that was dropped on the window.
    pub fn takes_file(&mut self, path: &Path) -> bool {
        match self {
            Self::Import(import) => import.take(path),
            Self::Path(_, typed) => *typed = path.display().to_string(),
            _ => return false,
        }
        true
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx, editor: &Editor) {
        match self {
            Self::AddStep(add) => add.show(ui, cx, editor.session.as_ref().and_then(|session| session.sheet())),
            Self::Search(search) => search.show(ui, cx),
            Self::Name(naming) => naming.show(ui, cx, editor.session.as_ref().and_then(|session| session.sheet())),
            Self::Export(export) => export.show(ui, cx),
            Self::Explorer(explorer) => explorer.show(ui, cx),
            Self::Import(import) => import.show(ui, cx, editor.surroundings.has_file_dialogs),
            Self::Path(purpose, typed) => paths::typed_path(ui, cx, purpose, typed),
            Self::Unsaved(destination) => unsaved(ui, cx, editor, destination),
            Self::Uses { item, uses: users, is_deleting } => uses(ui, cx, item, users, *is_deleting),
            Self::Questions(name) => {
                let Some(request) = cx.world().request(name) else { return ui.close() };
                heading(ui, "What are your words like?");
                hint(ui, "Gadgets are modelled on a library of everyday objects, which does not know these yet.");
                forms::questions(ui, cx, request);
                cx.intents
                    .extend(confirm(ui, "Go on", true).then(|| Intent::Plan(Asked::Gadget(request.clone(), None))));
            }
            Self::Report(title, text) => {
                heading(ui, title);
                ScrollArea::both().max_height(360.0).show(ui, |ui| {
                    ui.add(Label::new(RichText::new(text.as_str()).monospace()).wrap().selectable(true))
                });
                close_button(ui);
            }
            Self::Shortcuts => help::shortcuts(ui),
            Self::Legend => help::legend(ui, cx),
        }
    }

    /// Returns whether it stays open. Asking for anything closes it, unless it is one that edits as it goes.
    pub fn show(&mut self, context: &Context, cx: &mut Cx, editor: &Editor) -> bool {
        let id = Id::unique(("dialog", std::mem::discriminant(self)));
        let mut modal =
            Modal::new(id).frame(Frame::window(&context.global_style())).backdrop_color(Color32::from_black_alpha(90));
        let width = match self {
            Self::AddStep(add) => {
                let area =
                    Area::new(id).kind(eframe::egui::UiKind::Modal).order(Order::Foreground).fixed_pos(add.on_screen);
                modal =
                    modal.area(area).backdrop_color(Color32::TRANSPARENT).frame(Frame::popup(&context.global_style()));
                340.0
            }
            Self::Export(_) | Self::Shortcuts | Self::Legend => 820.0,
            Self::Search(_) | Self::Explorer(_) | Self::Report(..) | Self::Import(_) => 620.0,
            _ => 440.0,
        };
        let first = cx.intents.len();
        let response = modal.show(context, |ui| {
            ui.set_width(f32::min(width, context.content_rect().width() - 64.0));
            self.contents(ui, cx, editor);
        });
        let is_answer = |intent: &Intent| {
            !matches!((intent, &*self), (Intent::Edit(..), Self::Questions(_)) | (Intent::Notice(_), _))
        };
        let stays = !response.should_close() && !cx.intents[first..].iter().any(is_answer);
        if !stays {
            context.request_repaint();
        }
        stays
    }
}
