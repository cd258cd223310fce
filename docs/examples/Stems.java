// Prints the terms that Lucene indexes for each line of standard input.
// The arguments are the exported dictionary, and the language of the stemmer for all other words.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

public class Stems {
    public static void main(String[] arguments) throws IOException {
        Path dictionary = Path.of(arguments[0]).toAbsolutePath();
        Analyzer analyzer = CustomAnalyzer.builder(dictionary.getParent())
            .withTokenizer("standard")
            .addTokenFilter("lowercase")
            .addTokenFilter("stemmerOverride", "dictionary", dictionary.getFileName().toString())
            .addTokenFilter("snowballPorter", "language", arguments[1])
            .build();

        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (var out = new PrintWriter(System.out, false, StandardCharsets.UTF_8)) {
            for (String line; (line = in.readLine()) != null; ) {
                var terms = new StringJoiner(" ");
                try (TokenStream tokens = analyzer.tokenStream("text", line)) {
                    CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
                    for (tokens.reset(); tokens.incrementToken(); ) terms.add(term.toString());
                    tokens.end();
                }
                out.println(terms);
            }
        }
    }
}
