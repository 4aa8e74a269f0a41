about: A Python hook opens a file, such as the transcript, in the code page.
bad: [{script: "open('notes.txt', encoding='cp932').read()", as: h.py, files: {notes.txt: "あ "}, runs: 1}]
good: [{script: "open('notes.txt', encoding='utf-8').read()", as: h.py, files: {notes.txt: "あ "}, runs: 1}]
