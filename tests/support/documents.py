"""Small PDF and Office files, written by hand so that a test says exactly what is in them."""

import io
import zipfile
from html import escape

import pypdfium2 as pdfium

FONTS = {"text": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic", "code": "Courier"}
PAGE_HEIGHT = 792


def text(words, y, x=72, size=10, font="text"):
    """One line, `y` points from the top of a letter-sized page."""
    spelled = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {PAGE_HEIGHT - y} Td ({spelled}) Tj ET\n"


def lines(rows, y, step=12, **style):
    return "".join(text(row, y + step * number, **style) for number, row in enumerate(rows) if row)


def rule(x0, y0, x1, y1):
    return f"{x0} {PAGE_HEIGHT - y0} m {x1} {PAGE_HEIGHT - y1} l S\n"


def image(x, y, width, height):
    """A red picture whose top left corner is at x, y."""
    place = f"{width} 0 0 {height} {x} {PAGE_HEIGHT - y - height} cm"
    return f"q {place} BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID ff0000> EI Q\n"


def pdf(*pages, title="", bookmarks=(), links=(), locked=False):
    """`bookmarks` are (title, page), and `links` are (page, (left, top, right, bottom), URL)."""
    first_page, first_mark = 5, 5 + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    fonts = "".join(
        f"/{key} <</Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding>>" for key, name in FONTS.items()
    )
    objects = [
        "<</Type /Catalog /Pages 2 0 R /Outlines 3 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 {PAGE_HEIGHT}] /Resources <</Font <<{fonts}>> >> >>",
        f"<</First {first_mark} 0 R>>" if bookmarks else "<<>>",
        f"<</Title ({title})>>",
    ]
    for number, content in enumerate(pages, 1):
        notes = "".join(
            f"<</Subtype /Link /Rect [{left} {PAGE_HEIGHT - bottom} {right} {PAGE_HEIGHT - top}] /A <</S /URI /URI ({url})>> >>"
            for page, (left, top, right, bottom), url in links
            if page == number
        )
        objects.append(f"<</Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R /Annots [{notes}]>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    for index, (name, page) in enumerate(bookmarks, 1):
        following = f"/Next {first_mark + index} 0 R" if index < len(bookmarks) else ""
        objects.append(f"<</Title ({name}) /Dest [{first_page + 2 * (page - 1)} 0 R /Fit] {following}>>")
    body, offsets = "%PDF-1.4\n", []
    for number, source in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{source}\nendobj\n"
    lock = f"/ID [<00> <00>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}>>>" * locked
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    trailer = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("cp1252")


def turned(data):
    """The same PDF with each page drawn sideways, as a landscape table is."""
    document = pdfium.PdfDocument(data)
    for page in document:
        for thing in page.get_objects():
            thing.transform(pdfium.PdfMatrix(0, 1, -1, 0, PAGE_HEIGHT, 0))
        page.set_mediabox(0, 0, PAGE_HEIGHT, 612)
        page.gen_content()
    document.save(written := io.BytesIO())
    return written.getvalue()


_OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{_OFFICE}/officeDocument/2006/relationships"


def _relations(*targets):
    external = ' TargetMode="External"'
    listed = "".join(
        f'<Relationship Id="r{n}" Type="{_RELATION}/{kind}" Target="{to}"{external * ("://" in to)}/>'
        for n, (kind, to) in enumerate(targets)
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{listed}</Relationships>'


def _package(main, kind, parts):
    types = (
        f'<Override PartName="/{main}" ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/>'
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">{types}</Types>',
        "_rels/.rels": _relations(("officeDocument", main)),
        **parts,
    }
    with zipfile.ZipFile(written := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return written.getvalue()


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(words)}</w:t></w:r>'


def paragraph(words, style="", font="", properties=""):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' * bool(style)
    face = f'<w:rFonts w:ascii="{font}"/>' * bool(font)
    return f"<w:p>{styled}{run(words, face + properties)}</w:p>"


def word_table(*rows):
    return f"<w:tbl>{''.join('<w:tr>' + ''.join(f'<w:tc>{cell}</w:tc>' for cell in row) + '</w:tr>' for row in rows)}</w:tbl>"


def docx(*blocks, styles="", comments="", embedded="", **other_parts):
    """The styles H1 and H2 are headings. The `embedded` file has the id r2."""
    space = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:r="{_RELATION}"'
    styles += "".join(
        f'<w:style w:type="paragraph" w:styleId="H{n}"><w:name w:val="heading {n}"/></w:style>' for n in (1, 2)
    )
    parts = {
        "word/document.xml": f"<w:document {space}><w:body>{''.join(blocks)}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        "word/comments.xml": f"<w:comments {space}>{comments}</w:comments>",
        "word/chunk.mht": embedded,
        "word/_rels/document.xml.rels": _relations(
            ("styles", "styles.xml"), ("comments", "comments.xml"), ("aFChunk", "/word/chunk.mht")
        ),
    }
    return _package("word/document.xml", "wordprocessingml.document", parts | other_parts)


def xlsx(**sheets):
    space = f'xmlns="{_OFFICE}/spreadsheetml/2006/main" xmlns:r="{_RELATION}"'
    names = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    parts = {
        "xl/workbook.xml": f"<workbook {space}><sheets>{names}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(*(("worksheet", f"s{n}.xml") for n in range(len(sheets)))),
    }
    for n, rows in enumerate(sheets.values()):
        cells = ("".join(f'<c t="inlineStr"><is><t>{escape(cell)}</t></is></c>' for cell in row) for row in rows)
        parts[f"xl/s{n}.xml"] = (
            f"<worksheet {space}><sheetData><row>{'</row><row>'.join(cells)}</row></sheetData></worksheet>"
        )
    return _package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def workbook(sheet, strings=(), state="visible", link="https://example.org/", comments="", drawing="", picture=b""):
    """A sheet "Data" from its XML, and a second one in this `state`. The link has the id r0, and so has the picture."""
    space = f'xmlns="{_OFFICE}/spreadsheetml/2006/main" xmlns:r="{_RELATION}" xmlns:a="{_OFFICE}/drawingml/2006/main"'
    names = f'<sheet name="Data" sheetId="1" r:id="r0"/><sheet name="More" sheetId="2" r:id="r1" state="{state}"/>'
    more = '<sheetData><row><c t="inlineStr"><is><t>Second</t></is></c></row></sheetData>'
    parts = {
        "xl/workbook.xml": f"<workbook {space}><sheets>{names}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(
            ("worksheet", "s0.xml"), ("worksheet", "s1.xml"), ("sharedStrings", "sharedStrings.xml")
        ),
        "xl/sharedStrings.xml": f"<sst {space}>{''.join(f'<si>{string}</si>' for string in strings)}</sst>",
        "xl/s0.xml": f"<worksheet {space}>{sheet}</worksheet>",
        "xl/s1.xml": f"<worksheet {space}>{more}</worksheet>",
        "xl/_rels/s0.xml.rels": _relations(("hyperlink", link), ("comments", "notes.xml"), ("drawing", "drawing.xml")),
        "xl/notes.xml": f"<comments {space}>{comments}</comments>",
        "xl/drawing.xml": f"<wsDr {space}>{drawing}</wsDr>",
        "xl/_rels/drawing.xml.rels": _relations(("image", "picture.png")),
        "xl/picture.png": picture,
    }
    return _package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(**slides):
    """A slide's body is text, or the XML of its paragraphs. A slide whose name starts with _ has no title."""
    space = (
        f'xmlns:p="{_OFFICE}/presentationml/2006/main" xmlns:a="{_OFFICE}/drawingml/2006/main" xmlns:r="{_RELATION}"'
    )
    names = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    parts = {
        "ppt/presentation.xml": f"<p:presentation {space}><p:sldIdLst>{names}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations(*(("slide", f"s{n}.xml") for n in range(len(slides)))),
    }
    for n, (title, body) in enumerate(slides.items()):
        texts = [('<p:ph type="title"/>', title), ("", body)][title.startswith("_") :]
        shapes = "".join(
            f"<p:sp><p:nvSpPr><p:nvPr>{role}</p:nvPr></p:nvSpPr><p:txBody>"
            + (words if words.startswith("<") else f"<a:p><a:r><a:t>{words}</a:t></a:r></a:p>")
            + "</p:txBody></p:sp>"
            for role, words in texts
        )
        parts[f"ppt/s{n}.xml"] = f"<p:sld {space}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"
    return _package("ppt/presentation.xml", "presentationml.presentation", parts)
