//! A plotters backend that makes a one-page vector PDF. The file holds no date and no random id.

use std::convert::Infallible;

use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend,
};

use super::font::Line;
use super::page::Page;
use super::pdf_font::{Subset, UNITS_PER_EM, advance, deflate};
use super::raster::Drawn;
use super::style::PIXELS_PER_POINT;
use crate::ReportError;

const FONT_NAME: Name = Name(b"F1");

pub(super) fn pdf(page: &Page) -> Result<Vec<u8>, ReportError> {
    let size = page.size();
    let scale = (1.0 / PIXELS_PER_POINT) as f32;
    let (width, height) = (size.0 as f32 * scale, size.1 as f32 * scale);
    let (mut content, mut subset) = (Content::new(), Subset::default());
    // From here on, coordinates are pixels from the top left.
    content.transform([scale, 0.0, 0.0, -scale, 0.0, height]);
    page.draw(Vector {
        content: &mut content,
        subset: &mut subset,
        size,
    })?;

    let mut next = Ref::new(1);
    let [catalog, tree, leaf, stream, font] = std::array::from_fn(|_| next.bump());
    let mut pdf = Pdf::new();
    // pdfTeX warns when it includes a later version.
    pdf.set_version(1, 4);
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([leaf]).count(1);
    let mut sheet = pdf.page(leaf);
    sheet
        .parent(tree)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .contents(stream);
    sheet.resources().fonts().pair(FONT_NAME, font);
    sheet.finish();
    pdf.stream(stream, &deflate(&content.finish()))
        .filter(Filter::FlateDecode);
    subset.embed(&mut pdf, font, &mut next)?;
    Ok(pdf.finish())
}

struct Vector<'a> {
    content: &'a mut Content,
    subset: &'a mut Subset,
    size: (u32, u32),
}

fn channels(colour: BackendColor) -> [f32; 3] {
    <[u8; 3]>::from(colour.rgb).map(|channel| f32::from(channel) / 255.0)
}

impl Vector<'_> {
    fn fill_with(&mut self, colour: BackendColor) {
        let [r, g, b] = channels(colour);
        self.content.set_fill_rgb(r, g, b);
    }

    fn trace(&mut self, start: BackendCoord, rest: impl Iterator<Item = BackendCoord>) {
        self.content.move_to(start.0 as f32, start.1 as f32);
        for (x, y) in rest {
            self.content.line_to(x as f32, y as f32);
        }
    }
}

impl DrawingBackend for Vector<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    /// Figures have filled rectangles only.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _fill: bool,
    ) -> Drawn {
        self.fill_with(style.color());
        let [x, y, width, height] =
            [from.0, from.1, to.0 - from.0, to.1 - from.1].map(|n| n as f32);
        self.content.rect(x, y, width, height).fill_nonzero();
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let mut path = path.into_iter();
        if let Some(start) = path.next() {
            let [r, g, b] = channels(style.color());
            self.content
                .set_stroke_rgb(r, g, b)
                .set_line_width(style.stroke_width() as f32);
            self.trace(start, path);
            self.content.stroke();
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        let mut corners = corners.into_iter();
        if let Some(start) = corners.next() {
            self.fill_with(style.color());
            self.trace(start, corners);
            self.content.fill_nonzero();
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let Line { glyphs, start, em } = Line::new(text, style);
        let turn = style.transform();
        let [along, up, start] = [(1, 0), (0, -1), start].map(|(x, y)| turn.transform(x, y));
        let matrix = [along.0, along.1, up.0, up.1, at.0 + start.0, at.1 + start.1];
        self.fill_with(style.color());
        self.content
            .begin_text()
            .set_font(FONT_NAME, em)
            .set_text_matrix(matrix.map(|n| n as f32));
        let mut shown = self.content.show_positioned();
        let mut items = shown.items();
        let mut pen = 0.0;
        for (glyph, character) in glyphs.iter().zip(text.chars()) {
            let kerning = (pen - glyph.position.x * UNITS_PER_EM / em).round();
            if kerning != 0.0 {
                items.adjust(kerning);
            }
            items.show(Str(&self.subset.code(glyph.id, character).to_be_bytes()));
            pen += advance(glyph.id) - kerning;
        }
        items.finish();
        shown.finish();
        self.content.end_text();
        Ok(())
    }
}
