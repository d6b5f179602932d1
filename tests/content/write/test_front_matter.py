from webtoskill.content.write.front_matter import front_matter


def test_site_text_stays_text():
    written = front_matter({"title": 'a: "b"\n---\u2028 #中', "keywords": ["no", "*x"]})
    assert written == '---\ntitle: "a: \\"b\\"\\n---\\u2028 #中"\nkeywords: ["no", "*x"]\n---\n\n'
