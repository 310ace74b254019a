//! Points and rectangles in the scene's own units, which are pixels at 100%.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn moved(self, by: Self) -> Self {
        Self::new(self.x + by.x, self.y + by.y)
    }

    pub fn distance(self, to: Self) -> f32 {
        (self.x - to.x).hypot(self.y - to.y)
    }

    pub fn towards(self, to: Self, share: f32) -> Self {
        Self::new(self.x + (to.x - self.x) * share, self.y + (to.y - self.y) * share)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn at(min: Point, width: f32, height: f32) -> Self {
        Self { min, max: Point::new(min.x + width, min.y + height) }
    }

    pub fn width(self) -> f32 {
        self.max.x - self.min.x
    }

    pub fn height(self) -> f32 {
        self.max.y - self.min.y
    }

    pub fn moved(self, by: Point) -> Self {
        Self { min: self.min.moved(by), max: self.max.moved(by) }
    }

    pub fn placed(self, min: Point) -> Self {
        Self::at(min, self.width(), self.height())
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min.moved(Point::new(-by, -by)), max: self.max.moved(Point::new(by, by)) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x && other.min.x < self.max.x && self.min.y < other.max.y && other.min.y < self.max.y
    }
}

/// Finds the rectangles near a place without looking at them all.
#[derive(Default)]
pub struct Grid(rustc_hash::FxHashMap<(i32, i32), Vec<Rect>>);

impl Grid {
    const CELL: f32 = 600.0;

    fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
        let cell = |value: f32| (value / Self::CELL).floor() as i32;
        (cell(rect.min.x)..=cell(rect.max.x))
            .flat_map(move |x| (cell(rect.min.y)..=cell(rect.max.y)).map(move |y| (x, y)))
    }

    pub fn insert(&mut self, rect: Rect) {
        Self::cells(rect).for_each(|cell| self.0.entry(cell).or_default().push(rect));
    }

    pub fn overlapping(&self, rect: Rect) -> impl Iterator<Item = Rect> {
        Self::cells(rect)
            .filter_map(|cell| self.0.get(&cell))
            .flatten()
            .copied()
            .filter(move |other| other.overlaps(rect))
    }
}
