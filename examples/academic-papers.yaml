# Keeps the academic papers of a web crawl, sorted by subject:
#
#   scanroute submit crawl.warc.gz --config academic-papers.yaml
#   scanroute up --drain --config academic-papers.yaml
#
# The rules go by words alone, so `always` applies them however sure the model is of the class.
routes:
  - name: computing
    when:
      # The marks of a paper: any four will do.
      patterns: &paper
        at_least: 4
        any: ['\babstract\b', '\bintroduction\b', '\brelated work\b', '\bmethods?\b', '\bresults\b',
              '\bconclusions?\b', '\b(references|bibliography)\b', '\bet al\b', '\bdoi\b']
      words: {at_least: 2, any: [algorithm, software, compiler, database, neural network, processor]}
    always: true
    to: papers/computing/

  - name: life sciences
    when:
      patterns: *paper
      words: {at_least: 2, any: [protein, gene, cells, patients, clinical, enzyme, species]}
    always: true
    to: papers/life-sciences/

  - name: other papers
    when: {patterns: *paper}
    always: true
    to: papers/other/

  # Nothing is ever dropped, so the rest gets a place of its own, which you may empty.
  - name: not a paper
    always: true
    to: not-papers/
