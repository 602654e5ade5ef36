from ros_tdbkt.cli import main

main()
