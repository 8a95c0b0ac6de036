from agytui.cli import main

main()
