from linkcbr.ui.cli import main

main()
