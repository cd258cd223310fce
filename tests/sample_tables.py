"""Small sets of tables, written for the tests."""

from support import ROOT

from fstmorph.core.tables import Table
from fstmorph.core.tags import format_tags, parse_tags

ITALIAN = ROOT / "docs/examples/italian-verbs.csv"
GERMAN = ROOT / "docs/examples/german-verbs.csv"
PRESENT = " ".join(f"V;PRS;{person};{number}" for number in ("SG", "PL") for person in "123")


def tables(cells, text):
    """A table a line, whose first form is its lemma."""
    rows = [line.split() for line in text.strip().splitlines()]
    return [
        Table(row[0], {parse_tags(tags): (form,) for tags, form in zip(cells.split(), row, strict=True)})
        for row in rows
    ]


def as_rows(found):
    return "".join(
        f"{table.lemma}\t{form}\t{format_tags(tags)}\n"
        for table in found
        for tags, forms in table.cells.items()
        for form in forms
    )


def english():
    return tables(
        "V;NFIN V;PRS;3;SG V;PST V.PTCP;PST V.PTCP;PRS",
        """
        jump jumps jumped jumped jumping
        walk walks walked walked walking
        move moves moved moved moving
        love loves loved loved loving
        push pushes pushed pushed pushing
        touch touches touched touched touching
        try tries tried tried trying
        cry cries cried cried crying
        buy buys bought bought buying
        seek seeks sought sought seeking
        """,
    )


def spanish():
    return tables(
        f"V;NFIN {PRESENT} V;PST;3;SG V;FUT;1;SG V.PTCP;PST",
        """
        hablar hablo hablas habla hablamos habláis hablan habló hablaré hablado
        cantar canto cantas canta cantamos cantáis cantan cantó cantaré cantado
        mirar miro miras mira miramos miráis miran miró miraré mirado
        contar cuento cuentas cuenta contamos contáis cuentan contó contaré contado
        pensar pienso piensas piensa pensamos pensáis piensan pensó pensaré pensado
        comer como comes come comemos coméis comen comió comeré comido
        beber bebo bebes bebe bebemos bebéis beben bebió beberé bebido
        mover muevo mueves mueve movemos movéis mueven movió moveré movido
        perder pierdo pierdes pierde perdemos perdéis pierden perdió perderé perdido
        vivir vivo vives vive vivimos vivís viven vivió viviré vivido
        subir subo subes sube subimos subís suben subió subiré subido
        dormir duermo duermes duerme dormimos dormís duermen durmió dormiré dormido
        pedir pido pides pide pedimos pedís piden pidió pediré pedido
        """,
    )
