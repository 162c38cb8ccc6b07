//! The glyphs that a PDF uses, embedded with their characters so that its text can be searched.

use std::collections::BTreeMap;

use ab_glyph::{Font, GlyphId};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::font::{FONT, units_per_em};
use crate::ReportError;

/// PDF's unit for every font.
pub(super) const UNITS_PER_EM: f32 = 1000.0;

const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

pub(super) fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

fn in_pdf_units(length: f32) -> f32 {
    (length * UNITS_PER_EM / units_per_em()).round()
}

pub(super) fn advance(glyph: GlyphId) -> f32 {
    in_pdf_units(FONT.h_advance_unscaled(glyph))
}

pub(super) struct Subset {
    glyphs: GlyphRemapper,
    characters: BTreeMap<u16, char>,
}

impl Default for Subset {
    fn default() -> Self {
        Self {
            glyphs: GlyphRemapper::new(),
            characters: BTreeMap::new(),
        }
    }
}

impl Subset {
    /// The number that stands for `glyph` in the PDF's strings.
    pub(super) fn code(&mut self, glyph: GlyphId, character: char) -> u16 {
        let code = self.glyphs.remap(glyph.0);
        // Glyph 0 is shared by all the characters that the font lacks.
        self.characters.insert(
            code,
            if code == 0 {
                char::REPLACEMENT_CHARACTER
            } else {
                character
            },
        );
        code
    }

    /// Six capitals from the glyphs, since a paper's figures must not give two subsets one name.
    fn name(&self) -> String {
        let hash = self.glyphs.remapped_gids().fold(0u64, |hash, glyph| {
            hash.wrapping_mul(1_000_003).wrapping_add(glyph.into())
        });
        let letter = |place| char::from(b'A' + (hash / 26u64.pow(place) % 26) as u8);
        (0..6).map(letter).chain("+DejaVuSans".chars()).collect()
    }

    /// Writes the font as the object `id`, and its parts as objects from `next` on.
    pub(super) fn embed(&self, pdf: &mut Pdf, id: Ref, next: &mut Ref) -> Result<(), ReportError> {
        let [descendant, descriptor, file, to_unicode] = std::array::from_fn(|_| next.bump());
        let name = self.name();
        let name = Name(name.as_bytes());
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_unicode);

        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        font.widths()
            .consecutive(0, self.glyphs.remapped_gids().map(GlyphId).map(advance));
        font.finish();

        let [ascent, descent] = [FONT.ascent_unscaled(), FONT.descent_unscaled()].map(in_pdf_units);
        // Readers use the box, the capitals' height and the stems' width only to substitute a font.
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(
                -UNITS_PER_EM,
                descent,
                2.0 * UNITS_PER_EM,
                ascent,
            ))
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .cap_height(730.0)
            .stem_v(90.0)
            .font_file2(file);

        let program = subsetter::subset(dejavu::sans::regular(), 0, &self.glyphs)
            .map_err(|error| ReportError::Drawing(error.to_string()))?;
        pdf.stream(file, &deflate(&program))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), program.len() as i32);

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        for (&code, &character) in &self.characters {
            map.pair(code, character);
        }
        pdf.cmap(to_unicode, &map.finish());
        Ok(())
    }
}
