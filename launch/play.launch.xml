<!-- A person builds on a virtual board in the browser, and the real nodes tutor them. -->
<launch>
  <arg name="audio" default="true" description="Play the robot's speech."/>

  <include file="$(dirname)/core.launch.xml">
    <arg name="use_sim_time" value="false"/>
    <arg name="arm" value="simulated"/>
    <arg name="bench" value="$(dirname)/../config/simulated"/>
    <arg name="detect" value="false"/>
    <arg name="play" value="true"/>
  </include>

  <node pkg="ros_tdbkt" exec="stand_in" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="bench" value="$(var bench)" type="str"/>
  </node>
</launch>
