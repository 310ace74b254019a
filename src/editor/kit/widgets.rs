//! The few widgets that every view is made of. Each has an accessible name.

use eframe::egui::{
    Align, Atom, AtomExt, Atoms, Button, Color32, Frame, Label, Layout, Margin, Response, RichText, Stroke, TextEdit,
    Ui, vec2,
};
pub use lucide_icons::Icon;

use super::theme::{self, ROW};

pub fn glyph(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(theme::icons(14.0))
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(4.0, 4.0);
        ui.add(Button::new(glyph(icon))).accessible_name(name).on_hover_text(name)
    })
    .inner
}

pub fn flat(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.add(Button::new((glyph(icon), label))).accessible_name(label)
}

pub fn outlined(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(label).stroke(Stroke::new(1.0, theme::of(ui).border)).truncate()).accessible_name(label)
}

/// The one filled button of a view.
pub fn primary(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    let colours = theme::of(ui);
    let text = RichText::new(label).font(theme::bold(13.0)).color(colours.canvas);
    ui.add(Button::new((glyph(icon).color(colours.canvas), text)).fill(colours.accent)).accessible_name(label)
}

/// A line of a list, as wide as the list.
pub fn row(ui: &mut Ui, is_selected: bool, icon: Option<RichText>, label: &str, detail: &str) -> Response {
    let mut atoms =
        Atoms::new((Atom::from(label).atom_shrink(true), Atom::grow(), RichText::new(detail).small().weak()));
    icon.into_iter().for_each(|icon| atoms.push_left(icon));
    ui.add(Button::selectable(is_selected, atoms).gap(6.0).truncate().min_size(vec2(ui.available_width(), ROW)))
        .accessible_name(label)
}

pub fn strong(text: impl Into<String>, ui: &Ui) -> RichText {
    RichText::new(text).font(theme::bold(13.0)).color(theme::of(ui).strong)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).heading().color(theme::of(ui).strong)).wrap());
}

pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(10.5)).weak().extra_letter_spacing(0.4));
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}

pub fn prose(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).wrap())
}

pub fn pill(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let text = RichText::new(text).font(theme::bold(10.5)).color(theme::of(ui).canvas);
    Frame::new()
        .fill(colour)
        .corner_radius(8)
        .inner_margin(Margin::symmetric(6, 1))
        .show(ui, |ui| ui.add(Label::new(text).extend()))
        .inner
}

/// A tinted box for something that needs attention.
pub fn callout<R>(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new()
        .fill(theme::of(ui).panel.lerp_to_gamma(colour, 0.1))
        .stroke(Stroke::new(1.0, colour.gamma_multiply(0.5)));
    frame
        .corner_radius(6)
        .inner_margin(8)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui)
        })
        .inner
}

pub fn text_field<'t>(ui: &Ui, field: TextEdit<'t>) -> TextEdit<'t> {
    let colours = theme::of(ui);
    let frame = Frame::new()
        .fill(colours.canvas)
        .stroke(Stroke::new(1.0, colours.border))
        .corner_radius(5)
        .inner_margin(Margin::symmetric(6, 3));
    field.frame(frame).text_color(colours.strong).desired_width(f32::INFINITY)
}

/// A line that is filled from the right, so that its last widget takes the room that is left.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Min), contents).inner
}

/// The rest of a line that `from_right` began, read from the left.
pub fn rest<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::top_down(Align::Min), contents).inner
}

/// What an empty view says.
pub fn empty(ui: &mut Ui, text: &str) {
    ui.add_space(12.0);
    ui.vertical_centered(|ui| ui.add(Label::new(RichText::new(text).weak()).wrap()));
}
