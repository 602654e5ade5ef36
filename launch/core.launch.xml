<!-- The nodes that every bench runs. Include it after setting `use_sim_time`, `arm` and `audio`. -->
<launch>
  <arg name="config" default="" description="A directory with your own YAML files, such as bench or study."/>
  <arg name="bench" default="" description="A directory whose bench.yaml replaces that of config."/>
  <arg name="out" default="sessions" description="Where each participant's directory is made."/>
  <arg name="participant" default="" description="A pseudonym; by default the first unused of p001, p002..."/>
  <arg name="visit" default="1" description="From 2 on, the participant starts from their last beliefs."/>
  <arg name="wait" default="false" description="Wait for Start on the console, as a study always does."/>
  <arg name="seed" default="0" description="Breaks ties between tasks, and draws the simulated learner."/>
  <arg name="tasks" default="0" description="Tasks in the session; 0 takes the number from tutor.yaml."/>
  <arg name="tracer" default="" description="The tracer; by default the one in tutor.yaml."/>
  <arg name="detect" default="true" description="Read boards from camera/image_raw."/>
  <arg name="play" default="false" description="Offer a virtual board on the tablet page."/>
  <arg name="web_host" default="127.0.0.1" description="The address that the pages are served on."/>
  <arg name="web_port" default="8730" description="Their port; if it is taken or 0, a free one."/>
  <arg name="corners" default="" description="Pixels of pegs A1, A10, G10 and G1; by default bench.yaml's."/>

  <include file="$(dirname)/machine.launch.xml"/>

  <node pkg="ros_tdbkt" exec="tutor" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="$(var use_sim_time)" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="out" value="$(var out)" type="str"/>
    <param name="participant" value="$(var participant)" type="str"/>
    <param name="visit" value="$(var visit)" type="int"/>
    <param name="wait" value="$(var wait)" type="bool"/>
    <param name="seed" value="$(var seed)" type="int"/>
    <param name="tasks" value="$(var tasks)" type="int"/>
    <param name="tracer" value="$(var tracer)" type="str"/>
    <param name="arm" value="$(var arm)" type="str"/>
    <remap from="/clock" to="clock"/>
  </node>

  <node pkg="ros_tdbkt" exec="skill_estimator" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="$(var use_sim_time)" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="tracer" value="$(var tracer)" type="str"/>
    <remap from="/clock" to="clock"/>
  </node>

  <node pkg="ros_tdbkt" exec="task_selector" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="$(var use_sim_time)" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <remap from="/clock" to="clock"/>
  </node>

  <node pkg="ros_tdbkt" exec="robot" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="$(var use_sim_time)" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="bench" value="$(var bench)" type="str"/>
    <param name="seed" value="$(var seed)" type="int"/>
    <param name="arm" value="$(var arm)" type="str"/>
    <param name="audio" value="$(var audio)" type="bool"/>
    <remap from="/clock" to="clock"/>
  </node>

  <node if="$(var detect)" pkg="ros_tdbkt" exec="board_detector" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="$(var use_sim_time)" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="bench" value="$(var bench)" type="str"/>
    <param name="corners" value="$(var corners)" type="str"/>
    <remap from="/clock" to="clock"/>
  </node>

  <node pkg="ros_tdbkt" exec="web" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="host" value="$(var web_host)" type="str"/>
    <param name="port" value="$(var web_port)" type="int"/>
    <param name="play" value="$(var play)" type="bool"/>
  </node>
</launch>
