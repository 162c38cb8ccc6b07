//! A figure as PNG, SVG and PDF files, each of which states its size on paper.

use plotters::prelude::SVGBackend;

use super::page::Page;
use super::pdf::pdf;
use super::raster::Raster;
use super::style::{DOTS_PER_INCH, PIXELS_PER_POINT};
use super::{Figure, FigureStyle};
use crate::{OutputFile, ReportError};

const METRES_PER_INCH: f64 = 0.0254;

impl Figure {
    /// The figure in every format, in files named `stem` with an extension.
    pub fn files(&self, stem: &str, style: &FigureStyle) -> Result<Vec<OutputFile>, ReportError> {
        let page = Page::new(self, style)?;
        Ok(vec![
            OutputFile::new(format!("{stem}.png"), png(&page)?),
            OutputFile::new(format!("{stem}.svg"), svg(&page)?),
            OutputFile::new(format!("{stem}.pdf"), pdf(&page)?),
        ])
    }
}

fn svg(page: &Page) -> Result<String, ReportError> {
    let (width, height) = page.size();
    let mut svg = String::new();
    page.draw(SVGBackend::with_string(&mut svg, (width, height)))?;
    let points = |pixels| f64::from(pixels) / PIXELS_PER_POINT;
    let in_pixels = format!(r#"width="{width}" height="{height}""#);
    let on_paper = format!(
        r#"width="{:.2}pt" height="{:.2}pt""#,
        points(width),
        points(height)
    );
    Ok(svg.replacen(&in_pixels, &on_paper, 1))
}

fn png(page: &Page) -> Result<Vec<u8>, ReportError> {
    let (width, height) = page.size();
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    page.draw(Raster {
        pixels: &mut pixels,
        size: (width, height),
    })?;

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let per_metre = (DOTS_PER_INCH / METRES_PER_INCH).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit,
    }));
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    encoded.map_err(|error| ReportError::Drawing(error.to_string()))?;
    Ok(bytes)
}
