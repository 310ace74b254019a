//! The worlds that are built in.

use std::sync::LazyLock;

use crate::formats::read_world;
use crate::world::World;

pub struct Sample {
    pub file: &'static str,
    pub title: &'static str,
    pub blurb: &'static str,
    pub text: &'static str,
}

macro_rules! sample {
    ($file:literal, $title:literal, $blurb:literal) => {
        Sample { file: $file, title: $title, blurb: $blurb, text: include_str!(concat!("../sample_worlds/", $file)) }
    };
}

const EVERYDAY: Sample =
    sample!("everyday.ron", "Everyday objects", "The library that gadgets are modelled on, with wishes to try.");

pub const ALL: &[Sample] = &[
    sample!("flu_phone.ron", "Flu phone", "Invent a gadget: a toy phone that passes on the flu."),
    sample!("witch_hunt.ron", "Witch hunt", "Adapt a storyline: swap one quest for another."),
    sample!("cloud_truck.ron", "Cloud truck", "Both at once: a picnic that only a new gadget can save."),
    EVERYDAY,
];

impl Sample {
    pub fn world(&self) -> World {
        read_world(self.text).expect("a test reads every sample")
    }
}

pub fn find(file: &str) -> Option<&'static Sample> {
    ALL.iter().find(|sample| sample.file == file)
}

/// The everyday objects that any world's gadgets may draw on.
pub fn library() -> &'static World {
    static LIBRARY: LazyLock<World> = LazyLock::new(|| EVERYDAY.world());
    &LIBRARY
}
