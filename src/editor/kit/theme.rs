//! Fonts, spacing and colours.

use std::sync::Arc;

use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme,
    vec2,
};

use crate::layout::{self, Palette};

pub type Colours = Palette<Color32>;

pub const ROW: f32 = 24.0;

pub fn colours(is_dark: bool) -> Colours {
    (if is_dark { layout::DARK } else { layout::LIGHT }).map(|[red, green, blue]| Color32::from_rgb(red, green, blue))
}

pub fn of(ui: &eframe::egui::Ui) -> Colours {
    colours(ui.visuals().dark_mode)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces = [
        ("regular", layout::REGULAR, FontFamily::Proportional),
        ("bold", layout::SEMIBOLD, bold(0.0).family),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES, icons(0.0).family),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    context.set_fonts(fonts);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut_of(Theme::Dark, |style| restyle(style, &colours(true)));
    context.style_mut_of(Theme::Light, |style| restyle(style, &colours(false)));
}

fn restyle(style: &mut Style, colours: &Colours) {
    style.text_styles.extend([
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Heading, bold(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.animation_time = 0.08;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(8.0, 4.0), vec2(8.0, 4.0), vec2(ROW, ROW));
    (spacing.window_margin, spacing.menu_margin, spacing.indent, spacing.tooltip_width) =
        (Margin::same(16), Margin::same(6), 16.0, 360.0);
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
        (colours.panel, colours.card, colours.canvas, colours.card);
    (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
        (colours.warning, colours.danger, colours.accent);
    (visuals.weak_text_color, visuals.window_stroke) = (Some(colours.muted), Stroke::new(1.0, colours.border));
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (colours.panel.lerp_to_gamma(colours.accent, 0.24), Stroke::new(1.0, colours.strong));
    (visuals.window_corner_radius, visuals.menu_corner_radius, visuals.slider_trailing_fill) =
        (10.into(), 8.into(), true);
    visuals.popup_shadow = Shadow {
        offset: [0, 4],
        blur: 16,
        spread: 0,
        color: Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 }),
    };
    (visuals.window_shadow, visuals.indent_has_left_vline, visuals.text_cursor.blink) =
        (visuals.popup_shadow, false, false);
    let widgets = &mut visuals.widgets;
    for (state, fill, ink) in [
        (&mut widgets.noninteractive, colours.panel, colours.text),
        (&mut widgets.inactive, colours.hover, colours.text),
        (&mut widgets.hovered, colours.hover, colours.strong),
        (&mut widgets.active, colours.border, colours.strong),
        (&mut widgets.open, colours.hover, colours.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke) = (fill, fill, Stroke::new(1.3, ink));
        (state.bg_stroke, state.corner_radius, state.expansion) =
            (Stroke::new(1.0, Color32::TRANSPARENT), 5.into(), 0.0);
    }
    widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    widgets.inactive.bg_fill = colours.border;
    widgets.hovered.bg_fill = colours.border;
    widgets.active.bg_stroke.color = colours.accent;
    widgets.noninteractive.bg_stroke.color = colours.hover;
}
